#!/bin/sh
# Between them, the shards of a harness run each of its cases once.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# Prints how many cases the command passes, and keeps its digests in the file `digests`.
passes() {
    run 0 "$@"
    cat out >>digests
    sed -n 's/.*: \([0-9]*\) passed, 0 failed$/\1/p' err
}

shares_out() {
    : >digests
    whole=$(passes "$@")
    sort digests >whole
    : >digests
    sum=0
    for shard in 1 2 3; do
        part=$(passes "$@" --shard=$shard/3)
        [ "$part" -lt "$whole" ] || fail "shard $shard has all $whole cases"
        sum=$((sum + part))
    done
    [ "$sum" -eq "$whole" ] || fail "the shards have $sum cases, and the whole has $whole"
    sort digests | cmp -s - whole || fail 'the shards have other cases than the whole'
    for bad in 0/3 4/3 1/0 1 1/3x /3; do
        run 2 "$@" --shard=$bad
        holds err '[--shard=I/N]'
    done
}

shares_out $programs/cuda_conformance
shares_out $programs/cuda_batch_conformance
shares_out $programs/cuda_extension_conformance --digest
shares_out $programs/cuda_tile_conformance --suite=product_small --digest
