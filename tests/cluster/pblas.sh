#!/bin/sh
# Runs ScaLAPACK's testers of PBLAS levels 2 and 3 on four ranks.
#
#   pblas.sh TESSERA_BLAS REFERENCE_DIR
#
# The testers exit 0 when they fail, so their pass lines are counted.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
testers=$2/scalapack/openmpi-tests/PBLAS
need scalapack-mpi-test test -x "$testers/dpb2tst"

total=0
for tester in spb2tst dpb2tst cpb2tst zpb2tst spb3tst dpb3tst cpb3tst zpb3tst; do
    input=$(echo "$tester" | sed 's/\(.\)pb/p\1blas/' | tr '[:lower:]' '[:upper:]').dat
    cp "$testers/$input" .
    # Each routine that the input turns on gets every problem on every grid.
    expected=$(awk '/number of process grids/ { grids = $1 } /number of tests/ { problems = $1 }
        /^P[A-Z0-9]+ +T/ { routines++ } END { print grids * problems * routines }' "$input")
    run_ranks "$tessera" 4 "$testers/$tester"
    passes=$(grep -c 'Computational check: .* PASSED' report) || fail "$tester: no pass lines"
    ! grep -E 'check: .*(FAILED|BYPASSED)|ERROR' report || fail "$tester complains"
    [ "$passes" -eq "$expected" ] || fail "$tester: $passes pass lines, and $expected tests"
    echo "$tester: $passes passed"
    total=$((total + passes))
done
echo "PBLAS: all $total tests passed on four ranks, with $tessera as the only BLAS"
