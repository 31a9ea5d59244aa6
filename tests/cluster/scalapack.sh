#!/bin/sh
# Runs ScaLAPACK's testers of LU, Cholesky and QR on four ranks. Those of bands are among them,
# because they hand whole factorisations to LAPACK.
#
#   scalapack.sh TESSERA_BLAS REFERENCE_DIR
#
# The testers exit 0 when they fail, so their totals are read.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
testers=$2/scalapack/openmpi-tests
need scalapack-mpi-test test -x "$testers/xdlu"
# With its tests of condition estimates, xsllt hangs or aborts in some runs, on the reference too.
for input in LU LLT QR BLU BLLT; do sed '/Test Cond/s/^T/F/' "$testers/$input.dat" >$input.dat; done

# tests_that WORDS
tests_that() { sed -n "s/^ *\([0-9]*\) tests $1.*/\1/p" report; }

total=0
for family in lu llt qr gblu pbllt; do
    for type in s d c z; do
        tester=x$type$family
        run_ranks "$tessera" 4 "$testers/$tester"
        require_lapack
        grep -q 'END OF TESTS' report || fail "$tester stopped early"
        passes=$(tests_that 'completed and passed')
        [ "$(tests_that 'completed and failed')" = 0 ] || fail "$tester complains"
        [ "$passes" -gt 0 ] || fail "$tester: no test passed"
        echo "$tester: $passes passed, and $(tests_that skipped) skipped"
        total=$((total + passes))
    done
done
echo "ScaLAPACK: $total tests passed on four ranks and none failed, with $tessera_lapack"
