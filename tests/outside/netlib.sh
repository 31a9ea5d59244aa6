#!/bin/sh
# Runs one of netlib's BLAS and CBLAS testers, at its own sizes and at larger ones.
#
#   netlib.sh TESSERA_BLAS REFERENCE_DIR TESTER [INPUT]
#
# The testers exit 0 when they fail, so their pass lines are compared with the reference's own.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
tester=$blas_dir/$3 input=${4:+$blas_dir/$4}
need libblas-test test -x "$tester"

# count_passes BLAS INPUT sets passes. Some testers report to a file of their own.
count_passes() {
    rm -f ./*.out
    run_on "$1" "$tester" <"$2"
    find . -name '*.out' -exec cat {} + >>report
    [ "$status" -eq 0 ] || fail "exit status $status on $1"
    passes=$(grep -cE 'PASSED|- PASS -' report) || fail "no pass lines on $1"
}

check() {
    count_passes "$tessera" "$2"
    ! grep -qE 'FAIL|FATAL|SUSPECT|ABANDONED' report || fail "$1: the tester complains"
    [ "$passes" -eq "$expected" ] || fail "$1: $passes pass lines, and the reference has $expected"
    echo "$1: $passes pass lines, as on the reference"
}

count_passes "$blas_dir/libblas.so.3" "${input:-/dev/null}"
expected=$passes
check "shipped sizes" "${input:-/dev/null}"
# The sizes of level 1 are compiled in.
[ -n "$input" ] || exit 0

# The testers' arrays end at 65.
count=6 orders='7 16 31 33 64 65'
case ${TESSERA_ALL_CASES:-0}:$input in
1:*) ;;
*3 | *3.in) count=3 orders='7 16 65' ;; # level 3 tries every triple of them
esac
sed -E -e "s/^.*(NUMBER OF VALUES OF N)\$/$count \\1/; t" -e "s/^.*(VALUES OF N)\$/$orders \\1/" \
    -e 's/^.*(NUMBER OF VALUES OF K)$/5 \1/; t' -e 's/^.*(VALUES OF K)$/1 3 8 17 40 \1/' \
    "$input" >larger
grep -q '^7 16 ' larger || fail "the sizes in $input were not found"
check "larger sizes" larger
