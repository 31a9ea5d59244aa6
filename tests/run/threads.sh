#!/bin/sh
# A count that the program sets in the displaced library becomes Tessera's.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
unset TESSERA_NUM_THREADS OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS BLIS_NUM_THREADS
usable=$("$TESSERA" info | awk '/^threads/ { print $2 }')
online=$(getconf _NPROCESSORS_ONLN)
[ "$usable" -ge 2 ] || skip 'needs two processors'

for library in OPENBLAS MKL BLIS; do
    program=$PROGRAMS/counts_$library
    under 0 "$program" - 1 2 1000
    prints "$usable" 1 2 "$usable"
    under 0 "$program" 1 2 # before the first call
    prints 1 2
    # Tessera's variable holds until a count is set, and again when that is restored.
    under 0 env TESSERA_NUM_THREADS=777 "$program" - 1 "$online"
    prints 777 1 777
done
