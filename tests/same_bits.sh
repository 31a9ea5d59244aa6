#!/bin/sh
# Runs a program that prints a digest of each result, and requires each to be among those that FILE
# holds for its routine. So a sample of the cases can be checked as well as all of them.
#
#   same_bits.sh [--whole] FILE COMMAND...
#
# --whole says that the command runs all of FILE's cases, and requires each digest there to occur.
#
# With TESSERA_RECORD_DIGESTS=1, FILE is written first, with the first 32 bits of each digest. A
# file in digests/ is written only under --whole, so that no sample can take the place of the set.
set -eu

whole=0
if [ "$1" = --whole ]; then
    whole=1
    shift
fi
recorded=$1
shift
output=$(mktemp)
trap 'rm -f "$output"' EXIT
status=0
"$@" >"$output" || status=$?

records=${TESSERA_RECORD_DIGESTS:-0}
case $whole:$(realpath -m "$recorded") in
0:"$(realpath "$(dirname "$0")")"/digests/*) records=0 ;;
esac

if [ "$records" = 1 ] && [ "$status" = 0 ]; then
    awk 'length($1) == 16 && sub(/^routine=/, "", $2) { print $2, substr($1, 1, 8) }' "$output" |
        LC_ALL=C sort -u |
        awk '$1 != routine || count++ == 9 { printf "%s%s", (NR > 1 ? "\n" : ""), $1; count = 1 }
             { routine = $1; printf " %s", $2 }
             END { print "" }' >"$recorded"
fi

awk -v recorded="$recorded" -v status="$status" -v whole="$whole" '
    BEGIN {
        while ((getline <recorded) > 0)
            for (i = 2; i <= NF; i++) occurrences["routine=" $1, $i] = 0
    }
    length($1) != 16 || $2 !~ /^routine=/ { print; next }
    ($2, substr($1, 1, 8)) in occurrences { occurrences[$2, substr($1, 1, 8)]++; same++; next }
    ++other <= 20 { print "FAILED: not among the recorded results: " $0 }
    END {
        if (status) exit status
        printf "%d results have the recorded bits, %d do not\n", same, other
        for (digest in occurrences)
            if (whole && !occurrences[digest]) missing++
        if (missing) printf "FAILED: %d recorded results did not occur\n", missing
        exit !same || other || missing
    }' "$output"
