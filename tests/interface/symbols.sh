#!/bin/sh
# What the libraries offer to a program, and what they ask of it.
#
#   symbols.sh SHARED_LIBRARY STATIC_LIBRARY HEADER
set -eu
shared=$1 static=$2 header=$3
export LC_ALL=C

public=$(mktemp)
trap 'rm -f "$public"' EXIT
grep -oE '\<tsr_[a-z0-9_]+\(' "$header" | tr -d '(' |
    sort -u - "$(dirname "$0")/standard_symbols.txt" >"$public"

fail() {
    echo "FAILED: $1"
    exit 1
}
defined() { nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort -u; }

defined --dynamic "$shared" | diff "$public" - ||
    fail "the shared library lacks the symbols marked < or leaks those marked >"

# Nothing can be hidden in an archive, so internal names keep to a prefix.
defined "$static" | grep -v '^tsri_' | diff "$public" - ||
    fail "the static library lacks the symbols marked <, or those marked > lack the prefix tsri_"

! readelf --dynamic "$shared" | grep NEEDED |
    grep -vE '\[(libc|libdl|libm|libpthread|ld-linux.*)\.so' ||
    fail "the shared library needs more than libc, libdl, libm and pthreads"

echo "$(wc -l <"$public") public symbols, and no others"
