# shellcheck shell=sh disable=SC2034 # the tests use the variables
# Sourced by every test here. The first two arguments of each are Tessera's libblas.so.3, and the
# folder that holds the reference's blas/ and lapack/.
set -eu
tessera=$(realpath -s "$1") blas_dir=$2/blas lapack_dir=$2/lapack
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
# The system's liblapack.so.3 may be OpenBLAS's, which passes any libblas.so.3 by, so the reference
# is selected. A loader that does not find a library quietly takes the system's, and all passes, so
# its trace must show this BLAS and no other.
run_on() {
    blas=$1 status=0
    shift
    rm -f trace.*
    LD_LIBRARY_PATH="${blas%/*}:$lapack_dir" LD_DEBUG=libs LD_DEBUG_OUTPUT="$scratch/trace" \
        "$@" >report 2>&1 || status=$?
    mapped=$(sed -n 's/.*calling init: //p' trace.* | sort -u |
        grep -E '/lib[^/]*(blas|lapack|blis|mkl|atlas|tessera)[^/]*$' |
        grep -vxF "$lapack_dir/liblapack.so.3" | grep -v '/libscalapack[^/]*$') || true
    [ "$mapped" = "$blas" ] || fail "the BLAS should be $blas alone, and is: ${mapped:-none}"
}
