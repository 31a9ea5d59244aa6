#!/bin/sh
# A case's fields: what they hand to a library, the check of its result, and each way to be bad.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# A peer that tells what it was given, and then dies. Its dscal is right, but oversteps.
"$CC" -shared -fPIC -x c - -o witness.so <<'END'
#include <stdio.h>
#include <unistd.h>
static void tell(const char *name, long address, int bytes, const int *stride) {
    fprintf(stderr, "%s+%ld/%d%s", name, address % 64 / bytes, *stride, *name == '.' ? "\n" : " ");
    if (*name == '.') _exit(1);
}
void dgemv_(long t, long m, long n, long alpha, long a, int *lda, long x, int *incx, long beta,
            long y, int *incy) {
    tell("dgemv", a, 8, lda), tell("", x, 8, incx), tell(".", y, 8, incy);
}
void sger_(long m, long n, long alpha, long x, int *incx, long y, int *incy, long a, int *lda) {
    tell("sger", x, 4, incx), tell("", y, 4, incy), tell(".", a, 4, lda);
}
void zswap_(long n, long x, int *incx, long y, int *incy) {
    tell("zswap", x, 16, incx), tell(".", y, 16, incy);
}
void ssyrk_(long u, long t, long n, long k, long alpha, long a, int *lda, long beta, long c,
            int *ldc) {
    tell("ssyrk", a, 4, lda), tell(".", c, 4, ldc);
}
void dscal_(int *n, double *alpha, double *x, int *incx) {
    for (int i = 0; i < *n; i++) x[i * *incx] *= *alpha;
    x[*incx == 1 ? -1 : 1] = 0;
}
END
cat >list <<'END'
dgemv T 5 3
dgemv T 5 3 OFFY=3 lda=64 incx=-2 offa=1 incy=7 offx=2
sger 5 3 incx=2 incy=-3 lda=6 offx=15 offy=1 offa=2
zswap 5 incx=-3 incy=2 offx=1 offy=3
ssyrk LT 5 3 lda=4 ldc=8 offc=5
dscal 5 incx=2
dscal 5 offx=1
END
bench 0 list --peer ./witness.so
for seen in 'dgemv+0/5 +0/1 .+0/1' 'dgemv+1/64 +2/-2 .+3/7' 'sger+15/2 +1/-3 .+2/6' \
    'zswap+1/-3 .+3/2' 'ssyrk+0/4 .+5/8'; do
    holds err "$seen"
done
holds err 'dscal - 5 incx=2: ./witness.so wrote beside the elements of its output'
holds err 'dscal - 5 offx=1: ./witness.so wrote beside'
matches out '^dgemv T 5 3 lda=64 incx=-2 incy=7 offa=1 offx=2 offy=3 +[0-9.]+ +failed '

# A field that says nothing new is dropped.
bench 0 --list dgbmv N 9 2 lda=5 incx=1 incy=-1 offa=0
matches out '^dgbmv N 9 2 incy=-1$'
bench 0 dtrsm LUNN 3 4 ldb=8 offa=1 --json
holds out '"sizes": [3, 4], "placement": {"ldb": 8, "offa": 1}, "flops": 48, "bytes": 144,'

run 1 "$FAULTY_TESSERA" bench dtrmv LNN 9 lda=16 incx=2 --rounds 1 --seconds 1e-6
holds err 'dtrmv LNN 9 lda=16 incx=2: Tessera gave a wrong result: element 2 is '

bad_case() { refused "'$1': $2" bench "$1"; }
bad_case 'dgemm TN 5 6 7 lda=6' "lda is '6', must be a whole number from 7 to"
bad_case 'dgbmv N 9 2 lda=4' "lda is '4', must be a whole number from 5 to"
bad_case 'ddot 5 incx=0' 'incx must not be 0'
bad_case 'dscal 5 incx=-1' "incx is '-1', must be a whole number from 1 to"
bad_case 'ddot 5 incx=1 INCX=2' 'incx is given twice'
for value in '' -1 x 1.5 4294967297; do
    bad_case "ddot 5 offx=$value" "offx is '$value', must be a whole number from 0 to"
done
for word in ldb=9 ld=9 ldaa=9 lda; do
    bad_case "dsyrk LN 5 5 $word" "'$word' is not NAME=VALUE with a field of dsyrk: lda ldc offa offc"
done
bad_case 'dspmv L 5 lda=9' "'lda=9' is not NAME=VALUE with a field of dspmv: incx incy offa offx offy"
bad_case 'dgemv N 5 lda=9' 'too few sizes'
for case in drotg 'ssymv_into L 5' 'sgemm_batched NNB 2 2 2 2' 'copy f32 f32 2 2' 'sgeam NN 2 2'; do
    bad_case "$case lda=9" "${case%% *} takes no fields"
done
bad_case 'zaxpy 2147483646 incx=-2147483646' 'needs '
