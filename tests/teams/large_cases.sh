#!/bin/sh
# Runs a program of the harness on cases that are large enough for the ways in which big teams work,
# which the drawn cases are not. With TYPES set, it takes only those types.
#
#   large_cases.sh COMMAND...
set -eu

cases() {
    # Stages, with B packed and in place, and with a last block of terms that is short.
    echo d routine=gemm m=1301 n=1290 k=300
    echo s routine=gemm trans=T trans_b=T m=1900 n=1803 k=270 beta=0
    echo z routine=gemm trans=C trans_b=C m=701 n=650 k=290 mode=up
    echo c routine=gemm trans_b=T m=1500 n=1501 k=20
    echo d routine=symm side=L uplo=U m=700 n=2400
    echo s routine=symm side=R uplo=L m=3000 n=601
    echo c routine=hemm side=R uplo=U m=1400 n=530
    echo d routine=syrk uplo=L n=1801 k=260
    echo z routine=herk uplo=U trans=C n=930 k=260
    echo s routine=syr2k uplo=U n=2100 k=100
    echo d routine=gemmtr uplo=U trans=T n=1000 k=300
    # Waves of a deep product.
    echo d routine=gemm trans=T m=61 n=50 k=140000
    echo s routine=syrk uplo=L n=45 k=140000
    echo z routine=gemm trans=C m=9 n=3 k=200000
    # Triangles in steps, going both ways from both sides.
    echo s routine=trsm side=L uplo=L m=2100 n=259
    echo d routine=trsm side=L uplo=L trans=T diag=U m=2048 n=256
    echo c routine=trsm side=R uplo=L trans=C diag=U m=257 n=2049
    echo d routine=trsm side=R uplo=L m=300 n=2090
    echo d routine=trmm side=L uplo=U m=2100 n=270
    echo s routine=trmm_into side=R uplo=U m=270 n=2100
    echo z routine=trmm side=L uplo=U trans=C diag=U m=2050 n=256
    # Level 2, in slices and pieces.
    echo s routine=symv uplo=L n=4000
    echo d routine=spmv uplo=U n=3841
    echo s routine=trmv uplo=U n=4000
    echo s routine=gemv m=4000 n=3001
}

cases | while read -r type fields; do
    case ${TYPES:-sdcz} in *"$type"*) ;; *) continue ;; esac
    # shellcheck disable=SC2086 # each field is an argument
    "$@" --case "type=$type" data=reals alpha=any beta=any pad_a=3 pad_c=1 $fields
done
