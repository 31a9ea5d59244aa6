#!/bin/sh
# Runs one of netlib's LAPACK testers, on the reference LAPACK.
#
#   lapack.sh TESSERA_BLAS REFERENCE_DIR TESTER INPUT
#
# The testers exit 0 when they fail, and when they stop early.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
tester=$lapack_dir/$3 input=$lapack_dir/$4
need liblapack-test test -x "$tester"

# Their arrays are on the stack.
# shellcheck disable=SC3045 # every sh on Linux has these options
ulimit -s "$(ulimit -H -s)"

run_on "$tessera" "$tester" <"$input"
[ "$status" -eq 0 ] || fail "exit status $status"
! grep -qiE 'fail|error code|info *=|\*\*\*' report || fail "the tester complains"
grep -q 'End of tests' report || fail "the tester stopped early"
passes=$(grep -c 'passed the threshold' report) || fail "no pass lines"
echo "$passes groups of tests passed, and none failed"
