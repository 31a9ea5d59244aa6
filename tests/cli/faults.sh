#!/bin/sh
# Wrong results, missing routines and crashes, in Tessera and in a peer.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

cat >list <<'END'
dtrmv LNN 40
zhemm LU 200 40
stbmv_dia UNN 300000 2
ssymv L 5
dsymv L 5
END
run 1 "$FAULTY_TESSERA" bench list --rounds 1 --seconds 1e-6 --threads 1
holds err 'dtrmv LNN 40: Tessera gave a wrong result: element 20 is '
matches err 'zhemm LU 200 40: Tessera gave a wrong result: element 7[67][0-9][0-9] is .*i, should be'
matches err 'stbmv_dia UNN 300000 2: Tessera gave a wrong result: element 100000 is -?nan'
holds err 'ssymv L 5: Tessera died of signal 9'
matches out '^dtrmv LNN 40 +wrong +- +- '
matches out '^ssymv L 5 +failed '
matches out '^dsymv L 5 +[0-9]'
holds out 'FAILED: 4 of 5 cases'
lacks out 'is right'

# A peer's faults are reported, keep it out of the ratio, and are not a failure of the run.
cat >list <<'END'
dtrmv LNN 9
dsymv L 9
strmv LNN 9
ctrmv LNN 9
dtrmv LNU 9
END
export OPENBLAS_CORETYPE=Prescott OPENBLAS_L2_SIZE=1 MKL_NUM_THREADS=5
bench 0 list --peer "$FAULTY_PEER" --threads 2
holds err "dtrmv LNN 9: $FAULTY_PEER gave a wrong result"
holds err "dsymv L 9: $FAULTY_PEER has no dsymv_"
holds err "strmv LNN 9: $FAULTY_PEER died of signal 9"
holds err "ctrmv LNN 9: $FAULTY_PEER exited with status 7"
matches out '^dtrmv LNN 9 +[0-9.]+ +wrong +- '
matches out '^dsymv L 9 +[0-9.]+ +missing +- '
matches out '^strmv LNN 9 +[0-9.]+ +failed +- '
matches out '^dtrmv LNU 9 +[0-9.]+ +[0-9.]+ +[0-9.]+ '
matches out '^Fastest peer.*\(dtrmv LNU 9\)$'
[ "$(grep -c '^microseconds' out)" -eq 1 ] || fail 'a dying worker repeated the output'

holds err 'peer sees OMP=2 OPENBLAS=2 MKL=2 BLIS=2 CORETYPE=unset L2=unset dsymv_=hidden'
lacks out 'peer sees'

refused 'cannot load the peer libabsent.so.3: ' bench ssymv L 5 --peer libabsent.so.3
refused 'cannot load the peer ./list: ' bench ssymv L 5 --peer "$GOOD_PEER" --peer ./list
