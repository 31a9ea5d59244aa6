#!/bin/sh
# Batches of LAPACK's routines: every member is checked, and a peer loops over its single call.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# More members than are distinct.
{
    every_case_under LAPACK 7 5
    every_case_under LAPACK 5 7
} | sed -n '/_batched/s/ 2$/ 61/p' | sort -u >list
cut -d' ' -f1 list | sort -u >benched
sed -n 's/^tsr_status tsr_\([a-z_]*\)(.*/\1/p' "$INCLUDE/tessera/factors.h" | sort -u |
    cmp -s - benched || fail 'these are not the routines of factors.h'
bench 0 list --threads 2 --peer "$GOOD_PEER"
is_empty err
[ "$(grep -cE '^[a-z_]+ [-A-Z][ 0-9]* 61( +[0-9.]+){4} ' out)" -eq "$(wc -l <list)" ] ||
    fail 'not every case has a time for Tessera and for the peer'

run 1 "$FAULTY_TESSERA" bench dgetrf_strided_batched 3 3 130 --rounds 1 --seconds 1e-6
matches err 'Tessera gave a wrong result: the residual of the factors is .*, in member 129$'

# This sgeqrf exits if two threads share a workspace.
printf '%s\n' 'sgeqrf_batched 9 9 200' 'dpotrf_batched L 5 3' >list
bench 0 list --json --threads 2 --peer "$FAULTY_LAPACK"
lacks err sgeqrf
matches err 'a loop over .* wrote beside the elements of its output, in member 0$'
matches out '"sizes": \[9, 9, 200\], "flops": 194400, "bytes": 64800,.*"peers": \[\{"status": "ok"'
lacks out batch_calls

echo 'void dgemm_(void) {}' | "$CC" -shared -fPIC -x c - -o blas.so
bench 0 zgetri_batched 4 3 --peer ./blas.so
holds err 'a loop over ./blas.so has no zgetri_'

bench 0 lapack-batches --list
[ "$(grep -c ' 10000$' out)" -eq 28 ] || fail 'the suite is not each routine in each type'
refused 'too few sizes' bench dgetrs_batched N 4 100
refused 'takes no fields' bench dgetrf_batched 4 4 100 lda=8
refused 'timed only on the CPU' bench lapack-batches --device cuda
