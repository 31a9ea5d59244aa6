#!/bin/sh
# LAPACK: every routine's check passes a right result and fails a slightly wrong one, and a peer is
# treated fairly.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

time='[0-9]+\.[0-9]{3}'
every_row_has() {
    [ "$(grep -cE "^[a-z0-9_]+ [-A-Z]+[ 0-9]* +$time +$1 " out)" -eq "$(wc -l <"$2")" ] ||
        fail "not every case of $2 has a time for Tessera, and $1 for the peer"
}

# Every routine with every letter, tall and wide. lapack_batches.sh has the batches.
{
    every_case_under LAPACK 19 9 | grep -vE '^.(or|un)glq'
    every_case_under LAPACK 9 19 | grep -vE '^.(or|un)gqr'
} | grep -v _batched | sort -u >list
cut -d' ' -f1 list | sort -u >benched
sed -n 's/^tsr_status tsr_\([a-z0-9]*\)(.*/\1/p' "$INCLUDE/tessera/lapack.h" | sort -u |
    cmp -s - benched || fail 'these are not the routines of lapack.h'
for case in 'zlarfb RCBR 9 19 3' 'dgbtrs T 19 3 2' 'cunmlq LC 19 9 3' 'sptsv - 9 2'; do
    matches list "^$case\$"
done

echo 'void dgemm_(void) {}' | "$CC" -shared -fPIC -x c - -o blas.so
bench 0 list --threads 1 --peer ./blas.so
holds out 'was checked and is right'
every_row_has missing list
holds err 'dgetrf - 19 9: ./blas.so has no dgetrf_'

# Each routine, the place of its lwork or 0, and the places of up to two outputs, with the element to
# spoil in each. A gels may leave its factors in any form.
cat >outputs <<'END'
getrf 0 3:0
getrs 0 7:0
gesv 0 3:0 6:0
getri 6 2:0
laswp 0 2:0
potrf|potri|lauum 0 3:0
potrs 0 6:0
posv 0 4:0 6:0
trtri 0 4:0
trtrs 0 8:0
(sy|he)trf 7 3:0
(sy|he)trs 0 7:0
(sy|he)sv 10 4:0 7:0
geqrf|gelqf 7 3:0 5:0
geqp3 8 3:0 6:0
(or|un)g(qr|lq) 8 4:0
(or|un)m(qr|lq) 12 9:0
gels 10 7:0
larfg 0 3:0 5:0
larft 0 8:0
larfb 0 12:0
gbtrf 0 5:6
gbtrs 0 9:0
gbsv 0 5:6 8:0
pbtrf 0 4:3
pbtrs 0 7:0
pbsv 0 5:3 7:0
gtsv 0 6:0
ptsv 0 4:0 5:0
END
# A peer that calls Tessera, and then changes the real part of one element of one output.
for column in 3 4; do
    awk -v column=$column '
        BEGIN {
            for (i = 1; i <= 19; i++) {
                arguments = arguments (i > 1 ? ", " : "") "a" i
                parameters = parameters (i > 1 ? ", " : "") "void *a" i
            }
            print "#include <dlfcn.h>\ntypedef void routine(" parameters ");"
        }
        NR == FNR { if ($column) { lwork[$1] = $2; output[$1] = $column }; next }
        {
            for (stems in output) {
                if ($1 !~ "^.(" stems ")$") continue
                split(output[stems], place, ":")
                print $1 >"spoilt"
                print "void " $1 "_(" parameters ") {"
                print "((routine *)dlsym(dlopen(GOOD, RTLD_NOW), \"" $1 "_\"))(" arguments ");"
                if (lwork[stems]) print "if (*(int *)a" lwork[stems] " == -1) return;"
                printf "((%s *)a%d)[%d] += %s; }\n", $1 ~ /^[sc]/ ? "float" : "double", place[1],
                    place[2] * ($1 ~ /^[cz]/ ? 2 : 1), $1 ~ /^[sc]/ ? "1e-2" : "1e-10"
            }
        }' outputs benched | "$CC" -shared -fPIC -DGOOD="\"$GOOD_PEER\"" -x c - -o spoiler.so -ldl
    [ $column -ne 3 ] || cmp -s spoilt benched || fail 'a routine has no output to spoil'
    grep -wFf spoilt list >some
    bench 0 some --threads 1 --peer ./spoiler.so
    every_row_has wrong some
done

# Results that break LAPACK's other rules.
while IFS=: read -r case complaint; do
    bench 0 "$case" --threads 1 --peer "$FAULTY_LAPACK"
    holds err "$complaint"
done <<'END'
dgetrf - 6 6:a pivot is not the largest of its column
dgesv - 6:a pivot is out of range
dsytrf L 6:a pivot is out of range
dpotrf L 6:wrote beside the elements of its output
dpotrs L 6:wrote to an input
dpotri L 6:info is 3
dgeqp3 - 30 30:a pivot is not the longest column
dgels N 4 9:the residual of the least norm is
dgelqf - 6 6:failed: asked for a workspace of 1e+300
END

# These two exit unless they get their workspace, and fresh operands in every call.
for case in 'sgeqrf - 9 9' 'sposv L 4 2' 'sposv L 200'; do
    bench 0 "$case" --rounds 2 --threads 1 --peer "$FAULTY_LAPACK"
    is_empty err
done

# One element of Tessera's is off in its ninth decimal, among a quarter of a million.
run 1 "$FAULTY_TESSERA" bench dpotrf L 700 --rounds 1 --seconds 1e-6 --threads 1
holds err 'Tessera gave a wrong result: the residual of the factors is'

# The least sizes, bands wider than their matrices, long sums in single precision, and fields.
every_case_under LAPACK 1 1 | grep -v _batched | sed -E '/^.(lar|orm|unm)/s/ 3$/ 1/' >edges
cat >>edges <<'END'
dgbsv - 5 0 2
zpbsv U 5 0 2
sgetrf - 500 500
ssysv U 400 3
sgeqrf - 50000 4
sgels N 20000 6 2
sgbsv - 30000 2
sptsv - 30000
slarfg - 50000
dlarfg - 9 incx=3 offx=1
zgesv - 9 2 lda=16 ldb=11 offa=3 offb=1
cunmqr LC 9 5 3 lda=12 ldc=10 offc=5
dlarfb RTBR 9 5 3 lda=4 ldb=7 ldc=10 offa=1 offb=2 offc=3
spbsv U 19 3 2 lda=8 ldb=20
zgtsv - 9 2 ldb=12 offb=1
END
bench 0 edges --threads 1

bench 0 dgbsv 100 2 ldb=128 --list
matches out '^dgbsv - 100 2 1 ldb=128$'
bench 0 dposv L 6 2 --threads 1 --json
holds out '"sizes": [6, 2], "flops": 240, "bytes": 264,'
bench 0 lapack --list
cut -c2- out | cut -d' ' -f1 | sed -E 's/^he/sy/; s/^un/or/' | sort -u >in_suite
cut -c2- benched | sed -E 's/^he/sy/; s/^un/or/' | sort -u | cmp -s - in_suite ||
    fail 'the suite lacks a routine'

refused 'n must be at most m' bench dorgqr 3 4
refused 'm must be at most n' bench zunglq 4 3
refused 'k must be at most m' bench dormqr LN 3 9 4
refused 'k must be at most n' bench dlarfb RNFC 9 3 4
refused 'k must be at most n' bench dlarft FC 3 4
refused "trans is 'T', must be one of [NC]" bench zgels T 4 4
refused 'too few sizes; the form is dgels [NT] m n r' bench dgels N 4
refused "lda is '6', must be a whole number from 7" bench dgbtrf 9 2 lda=6
refused 'lda, 3k + 1, must be at most' bench dgbtrf 9 1000000000
refused "incx is '-1'" bench dlarfg 9 incx=-1
refused 'GiB of memory' bench dgetrf 2000000000 2000000000
refused "LAPACK's routines and their batches are timed only on the CPU" bench lapack --device cuda

# The checks must hold for a library that shares no habit with Tessera.
if [ ! -e "$REFERENCE_LAPACK" ]; then
    echo 'skipped: the reference LAPACK as a peer, which needs liblapack3'
    exit 77
fi
cat list edges >both
bench 0 both --threads 1 --peer "$REFERENCE_LAPACK"
is_empty err
