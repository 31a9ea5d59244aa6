#!/bin/sh
# The cases that a sweep draws, and its report.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# Every machine must draw these very cases.
bench 0 --sweep --routines blas --list
[ "$(wc -l <out)" -eq 500 ] || fail 'a sweep has 500 cases by default'
[ "$(cksum <out)" = '4114694714 11870' ] || fail 'seed 1 has other cases than it had'
mv out usual
bench 0 --sweep --routines blas --list --seed 2
! cmp -s out usual || fail 'the seed changes nothing'
bench 0 --sweep --routines blas --list --seed 1 --cases 4000
head -n 500 out | cmp -s - usual || fail 'a longer sweep begins with other cases'
mv out many
bench 0 --list many
cmp -s out many || fail 'the cases do not read back as they were printed'

run 0 "$TESSERA" --help
sed -n '/^Letters and sizes/,/^$/p' out | grep -oE ' [sdczi][a-z0-9_]{3,}' | tr -d ' ' |
    grep -vE '_|^sizes$|^[cz](symv|spmv|syr|spr)$' | sort >standard
cut -d' ' -f1 many | sort -u | cmp -s - standard || fail 'these are not the standard routines'
for kind in ' - 1( |$)' ' - [0-9]{8}' 'gemm [NTC]C ' 'trsm RLTU ' 'bmv [A-Z]+ [0-9]+ 0' 'incx=-1 ' \
    'incy=9' 'ldc=1024' 'offa=15'; do
    matches many "$kind"
done

# The check must hold for every placement, in Tessera and in a library that shares no habit with it.
grep '=' many | grep -vE ' [0-9]{3}|=[0-9]{4}' | head -n 800 >small
bench 0 small --threads 1
holds out 'was checked and is right'

bench 0 --sweep --routines blas --seed 337 --cases 12 --threads 1 --peer "$GOOD_PEER"
is_empty err
tail -n 1 out | grep -qE '^Seed 337: geometric mean [0-9.]+; [0-9]+ of 12 cases \([0-9.]+%\) at 0.95 or more.$' ||
    fail 'the last line is not the verdict'
grep '%$' out >rows
awk '{ print $(NF - 2) }' rows | LC_ALL=C sort -c -n || fail 'the worst is not first'
awk -v verdict="$(tail -n 1 out)" '
    { low += log($(NF - 2) - 0.0049); high += log($(NF - 2) + 0.005) }
    { surely += $(NF - 2) > 0.95; maybe += $(NF - 2) >= 0.95 }
    END {
        split(verdict, word, /[ ;]+/)
        exit !(word[5] + 0.006 > exp(low / NR) && word[5] - 0.006 < exp(high / NR) &&
               word[6] >= surely && word[6] <= maybe)
    }' rows || fail 'the verdict does not follow from the rows'
sed 's/  .*//' rows | sort >printed
bench 0 --sweep --routines blas --seed 337 --cases 12 --list
sort out | cmp -s - printed || fail 'the rows do not begin with their cases'

run 1 "$FAULTY_TESSERA" bench --sweep --routines blas --seed 140 --cases 3 --rounds 1 --seconds 1e-6 \
    --threads 1 --peer "$GOOD_PEER"
grep -A 1 '^microseconds' out | grep -qE '^ssymv .* failed ' || fail 'the failure is not first'
matches out '^Seed 140: .* of 2 cases .*; 1 more without a ratio.$'
# The second case of this seed is a unit stbmv with k = 0.
bench 0 --sweep --routines blas --seed 244 --cases 2 --threads 1 --peer "$GOOD_PEER"
holds out 'Left out of the means: 1 case with nothing to do.'
ratio=$(awk '/^zgbmv/ { print $(NF - 2) }' out)
matches out "^Seed 244: geometric mean $ratio; [01] of 1 cases .* or more.\$"
bench 0 --sweep --routines blas --seed 337 --cases 1 --threads 1
holds out 'Seed 337: no ratios'
bench 0 --sweep --routines blas --seed 337 --cases 1 --threads 1 --json
holds out '"sweep": {"seed": 337, "routines": "blas"},'

# LAPACK alone, and by default both.
bench 0 --sweep --routines lapack --list --cases 4000
[ "$(head -n 500 out | cksum)" = '1854999613 11386' ] || fail 'seed 1 has other cases of LAPACK than it had'
mv out solvers
bench 0 --list solvers
cmp -s out solvers || fail 'the cases of LAPACK do not read back as they were printed'
every_case_under LAPACK 1 1 | cut -d' ' -f1 | grep -v _ | sort -u >lapack_routines
cut -d' ' -f1 solvers | sort -u | cmp -s - lapack_routines || fail 'these are not the routines of LAPACK'
bench 0 --sweep --list --cases 4000
[ "$(head -n 500 out | cksum)" = '3995285755 11770' ] || fail 'seed 1 has other cases of both than it had'
sort standard lapack_routines >all_routines
cut -d' ' -f1 out | sort -u | cmp -s - all_routines || fail 'these are not all the routines'
grep '=' solvers | grep -vE ' [0-9]{3}|=[0-9]{4}' | head -n 400 >small_solvers
bench 0 small_solvers --threads 1
holds out 'was checked and is right'

for seed in -1 x 1.5 2147483648; do
    refused "--seed is '$seed', must be a whole number from 0 to 2147483647" bench --sweep --seed "$seed"
done
for count in 0 10001; do
    refused "--cases is '$count', must be a whole number from 1 to 10000" bench --sweep --cases "$count"
done
refused '--seed needs --sweep' bench --seed 0
refused "--routines is 'both', must be all, blas or lapack" bench --sweep --routines both
refused '--routines needs --sweep' bench quick --routines blas
refused '--cases needs --sweep' bench quick --cases 5
refused "unexpected '100': --sweep draws its own cases" bench --sweep 100
refused '--sweep runs only on the CPU' bench --sweep --device cuda
refused '--list prints cases, and has no --json' bench --list --json

if [ ! -e "$REFERENCE_BLAS" ]; then
    echo 'skipped: the reference BLAS as a peer, which needs libblas3'
    exit 77
fi
grep -vE 'axpby|gemmt' small >common
bench 0 common --threads 1 --peer "$REFERENCE_BLAS"
is_empty err
