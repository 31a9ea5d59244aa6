#!/bin/sh
# Runs a digest program, and requires each of its results to be among those recorded.
#
#   same_bits.sh --record FILE COMMAND...
#   same_bits.sh FILE COMMAND...
set -eu

if [ "$1" = --record ]; then
    recorded=$2
    shift 2
    exec "$@" >"$recorded"
fi

recorded=$1
shift
output=$(mktemp)
trap 'rm -f "$output"' EXIT
status=0
"$@" >"$output" || status=$?

awk -v recorded="$recorded" -v status="$status" '
    BEGIN { while ((getline line <recorded) > 0) known[line] }
    length($1) != 16 || $2 !~ /^routine=/ { print; next }
    $0 in known { same++; next }
    ++other <= 20 { print "FAILED: not among the recorded results: " $0 }
    END {
        if (status) exit status
        printf "%d results have the recorded bits, %d do not\n", same, other
        exit !same || other
    }' "$output"
