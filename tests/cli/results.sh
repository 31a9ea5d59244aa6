#!/bin/sh
# Right results pass the check, and the table adds up.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

every_gpu_case >list
bench 0 list --threads 1 --peer "$GOOD_PEER"
is_empty err
holds out 'was checked and is right'
time='[0-9]+\.[0-9]{3}'
figures="[0-9]+\\.[0-9]{2} +$time +[0-9]+%"
[ "$(grep -cE "[0-9] +$time +($time +-|- +$time) +$figures\$" out)" -eq "$(wc -l <list)" ] ||
    fail 'not every case has a full row'
matches out "^zhemm RU 9 5 +$time +$time +- "
matches out "^ctbmv_dia UCN 19 3 +$time +- +$time "
matches out '^Copy and in-place call over _into: geometric mean [0-9.]+, worst [0-9.]+ \(.*_into '
matches out '^Streaming loop over _dia: geometric mean [0-9.]+, worst [0-9.]+ \(.*_dia '

# Times this long are printed with enough digits to work the figures out again.
printf 'dsymm LL 60 60\ndsymm RU 90 70\nzhemm LU 40 50\n' >list
ln -s "$GOOD_PEER" link.so
bench 0 list --threads 1 --peer "$GOOD_PEER" --peer ./link.so
holds out "peer 2: $(readlink -f "$GOOD_PEER")"
awk 'function off(a, b, slack) { return a - b > slack + b / 200 || b - a > slack + b / 200 }
     /^[dz]..mm / {
         ratio = ($6 < $7 ? $6 : $7) / $5
         if (off($8, ratio, 0.006) || off($10 + 0, 100 * $9 / $5, 0.6)) bad = 1
         if (rows++ == 0 || ratio < worst) worst = ratio
         logs += log(ratio)
     }
     /^Fastest peer/ { mean = $8 + 0; said_worst = $10 }
     END { exit bad || rows != 3 || off(mean, exp(logs / 3), 0.006) || off(said_worst, worst, 0.006) }
' out || fail 'the figures do not follow from the times'

# A product with the identity has its row, but no part in any mean. Its _into form has to copy.
printf '%s\n' 'dtbmv LNU 900000 0' 'dtrsm RUNU 9 1' 'stpsv UTU 1' >list
bench 0 list --threads 1 --peer "$GOOD_PEER"
matches out "^dtbmv LNU 900000 0 +$time +$time +$figures\$"
holds out 'Left out of the means: 3 cases with nothing to do.'
lacks out 'geometric mean'
printf '%s\n' 'dtbmv LNN 9 0' 'dtbmv_into LNU 9 0' >>list
bench 0 list --threads 1 --peer "$GOOD_PEER"
holds out 'Left out of the means: 3 cases'
matches out '^Fastest peer.*geometric mean ([0-9.]+), worst \1 \(dtbmv LNN 9 0\)$'
matches out '^Copy and in-place call over _into: '

bench 0 stbmv_dia LNN 30001 2 --threads 3
matches out '^Tessera .*, 3 threads, '
matches out "^stbmv_dia LNN 30001 2 +$time +$time +$figures\$"
bench 0 'ssymv l 5'
matches out "^ssymv L 5 +$time +- +$time +[0-9]+%\$"
lacks out 'Fastest peer'

bench 0 ddot 5
matches out "^ddot - 5 +$time +- +$time +[0-9]+%\$"
lacks out 'invariant'

for mode in 0 1; do
    run 0 env TESSERA_BATCH_INVARIANT=$mode "$TESSERA" bench sgemm_invariant TN 64 2 300 --rounds 1
    matches out "^sgemm_invariant TN 64 2 300 +$time +$time +$figures\$"
    matches out '^Usual mode over _invariant: geometric mean [0-9]'
done
holds out 'gemm is batch-invariant'

bench 0
holds out 'was checked and is right'
for routine in dot axpy gemv symv trsv ger gemm syrk trsm; do
    matches out "^[sd]$routine "
done

# A suite is read whole before any peer is loaded, so this shows cheaply that its lines are good.
for suite in blas operators variety forms sizes; do
    refused 'cannot load the peer ./absent.so' bench "$suite" --peer ./absent.so
done
