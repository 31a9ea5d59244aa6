# shellcheck shell=sh disable=SC2034 # the tests use the variables
# Sourced by every test here. The first two arguments of each are Tessera's libblas.so.3, and the
# folder that holds the reference's blas/ and lapack/.
set -eu
tessera=$(realpath -s "$1") blas_dir=$2/blas lapack_dir=$2/lapack
tessera_lapack=${tessera%/*}/liblapack.so.3 here=$(realpath "$(dirname "$0")")
unset LD_PRELOAD

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
: >report

fail() {
    cat report
    echo "FAILED: $1"
    exit 1
}

# need PACKAGE COMMAND...: the command shows whether the package is installed.
need() {
    package=$1
    shift
    "$@" 2>/dev/null && return
    echo "skipped: needs $package (its name on Debian and Ubuntu)"
    exit 77
}

# run_on BLAS COMMAND...: sets status, and leaves the output in report.
#
# Tessera's BLAS goes with Tessera's LAPACK, and any other with the reference's. A loader that does
# not find a library quietly takes the system's, and all passes, so its trace must show no other.
run_on() {
    blas=$1 lapack=$lapack_dir/liblapack.so.3 status=0
    [ "$blas" != "$tessera" ] || lapack=$tessera_lapack
    shift
    rm -f trace.*
    LD_LIBRARY_PATH="${blas%/*}:${lapack%/*}" LD_DEBUG=libs LD_DEBUG_OUTPUT="$scratch/trace" \
        "$@" >report 2>&1 || status=$?
    sed -n 's/.*calling init: //p' trace.* | sort -u >libraries
    mapped=$(grep -E '/lib[^/]*(blas|lapack|blis|mkl|atlas|tessera)[^/]*$' libraries |
        grep -vxF "$lapack" | grep -v '/libscalapack[^/]*$') || true
    [ "$mapped" = "$blas" ] || fail "the BLAS should be $blas alone, and is: ${mapped:-none}"
}

# After run_on, for a program that cannot do without LAPACK.
require_lapack() { grep -qxF "$lapack" libraries || fail "the LAPACK is not $lapack"; }

# run_lapack_tester TESTER INPUT sets passes. These testers exit 0 when they fail, and when they
# stop early.
run_lapack_tester() {
    need liblapack-test test -x "$1"
    # Their arrays are on the stack.
    # shellcheck disable=SC3045 # every sh on Linux has these options
    ulimit -s "$(ulimit -H -s)"
    run_on "$tessera" "$1" <"$2"
    require_lapack
    [ "$status" -eq 0 ] || fail "exit status $status"
    ! grep -qiE 'fail|error code|info *=|\*\*\*' report || fail "the tester complains"
    grep -q 'End of tests' report || fail "the tester stopped early"
    passes=$(grep -c 'passed the threshold' report) || fail "no pass lines"
}
