#!/bin/sh
# Runs a program that prints a digest of each result, and requires each to be among those that FILE
# holds for its routine. So a sample of the cases can be checked as well as all of them.
#
#   same_bits.sh FILE COMMAND...
#
# With TESSERA_RECORD_DIGESTS=1, FILE is written instead. It keeps the first 32 bits of each digest.
set -eu

recorded=$1
shift
output=$(mktemp)
trap 'rm -f "$output"' EXIT
status=0
"$@" >"$output" || status=$?

if [ "${TESSERA_RECORD_DIGESTS:-0}" = 1 ] && [ "$status" = 0 ]; then
    awk 'length($1) == 16 && sub(/^routine=/, "", $2) { print $2, substr($1, 1, 8) }' "$output" |
        LC_ALL=C sort -u |
        awk '$1 != routine || count++ == 9 { printf "%s%s", (NR > 1 ? "\n" : ""), $1; count = 1 }
             { routine = $1; printf " %s", $2 }
             END { print "" }' >"$recorded"
fi

awk -v recorded="$recorded" -v status="$status" '
    BEGIN {
        while ((getline <recorded) > 0)
            for (i = 2; i <= NF; i++) known["routine=" $1, $i]
    }
    length($1) != 16 || $2 !~ /^routine=/ { print; next }
    ($2, substr($1, 1, 8)) in known { same++; next }
    ++other <= 20 { print "FAILED: not among the recorded results: " $0 }
    END {
        if (status) exit status
        printf "%d results have the recorded bits, %d do not\n", same, other
        exit !same || other
    }' "$output"
