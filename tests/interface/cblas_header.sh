#!/bin/sh
# cblas.h declares exactly the CBLAS symbols, and as the reference's header does.
#
#   cblas_header.sh C_COMPILER OUR_CBLAS_H REFERENCE_CBLAS_H
set -eu
cc=$1 ours=$2 reference=$3
export LC_ALL=C

fail() {
    echo "FAILED: $1"
    exit 1
}

prototypes=$("$cc" -E -P -x c "$ours" | tr '\n;' ' \n' | grep 'cblas_' | sed 's/$/;/')
declared=$(echo "$prototypes" | grep -oE 'cblas_[a-z0-9_]+' | sort)
exported=$(for list in standard openblas; do sh "$(dirname "$0")/${list}_symbols.sh"; done | grep '^cblas_' | sort)
[ "$declared" = "$exported" ] ||
    fail "declared or exported, but not both: $(printf '%s\n' "$declared" "$exported" | sort | uniq -u)"

if [ ! -e "$reference" ]; then
    echo "skipped: there is no $reference (libblas-dev on Debian and Ubuntu)"
    exit 77
fi

# A second declaration that differs from the first does not compile.
redeclare() { "$cc" -fsyntax-only -Werror -include "$reference" "$@" -x c -; }

echo "$prototypes" | grep -vE '(_64|64_) ?\(' | redeclare ||
    fail "the prototypes differ from the reference's"
# WeirdNEC is the reference's switch for 64-bit integers.
echo "$prototypes" | sed -En 's/(_64|64_) ?\(/(/p' | redeclare -DWeirdNEC ||
    fail "the twins' prototypes differ from the reference's"
echo "$(echo "$declared" | wc -l) prototypes"
