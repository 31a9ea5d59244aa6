#!/usr/bin/env bash
# Tries to break the library; see docs/testing.md. `make stress` builds what this needs.
#
#   run.sh BUILD SECONDS SEED [PART...]
#
# Each part goes round, with the seeds from SEED on, until its share of SECONDS is spent. It makes
# one round whatever that takes.
# shellcheck disable=SC2317 # the parts are called by name
set -euo pipefail

parts=(random_calls other_calls callers tasks shortages quota caches long_operands fuzzers)
if [[ $# -lt 3 || ! $2 =~ ^(0|[1-9][0-9]{0,8})$ || ! $3 =~ ^(0|[1-9][0-9]{0,11})$ ]]; then
    echo "usage: $0 BUILD SECONDS SEED [PART...], where the two are whole numbers" >&2
    exit 2
fi
for part in "${@:4}"; do
    [[ " ${parts[*]} " = *" $part "* ]] && continue
    echo "$part is not one of the parts: ${parts[*]}" >&2
    exit 2
done
if [ $# -gt 3 ]; then parts=("${@:4}"); fi
here=$(realpath "$(dirname "$0")") build=$1 first_seed=$3 share=$(($2 / ${#parts[@]}))
tests=$(realpath "$build/tests") stress=$tests/stress
log=$stress/round.log
unset TESSERA_{ISA,NUM_THREADS,LOG,BATCH_INVARIANT} {OPENBLAS,MKL,OMP}_NUM_THREADS

# A round that hangs fails.
run() {
    echo "+ $*" >&2
    timeout --foreground $((share + 600)) "$@"
}

# The first round is a million calls on the best instruction set, or a fifth of that in a short run.
# Then each has its turn.
part_random_calls() {
    local isas=(generic nofma avx2 avx512 neon)
    if ((round == 0)); then
        run "$stress/random_calls" --seed="$seed" --calls=$((share < 20 ? 200000 : 1000000))
    else
        run env TESSERA_ISA="${isas[round % 5]}" "$stress/random_calls" --seed="$seed" \
            --calls=100000 || [ $? -eq 77 ]
    fi
}

part_other_calls() {
    local sample=(--seed="$seed" --percent=10 --max-work=1000000)
    run "$stress/random_tiles" --seed="$seed" --calls=100000
    run "$tests/conformance" --seed="$seed" --percent=3 --max-work=30000000
    run "$tests/level1/level1_conformance" --seed="$seed" --percent=50
    run "$tests/batched/batches" "${sample[@]}"
    run "$tests/extensions/extensions" "${sample[@]}"
    run "$tests/lapack/lapack_cases" "${sample[@]}"
    for suite in arguments move_small scale product mixed; do
        run "$tests/tile/tiles" --suite="$suite" "${sample[@]}"
    done
}

# Older sanitizers cannot start where addresses are as random as newer kernels make them.
sanitized=(env TSAN_OPTIONS=halt_on_error=1:atexit_sleep_ms=0)
if setarch "$(uname -m)" -R true 2>/dev/null; then sanitized+=(setarch "$(uname -m)" -R); fi
under_tsan() { run "${sanitized[@]}" "$stress/tsan_$1" "${@:2}"; }

part_callers() {
    run "$stress/crowd" "$seed"
    under_tsan crowd "$seed"
    # A process has only one first load to race for.
    for _ in {1..10}; do under_tsan reloading "$stress/libtessera_tsan.so"; done
}

part_tasks() {
    # On x86 only the AVX2 kernels are instrumented, so a processor with AVX-512 must use those too.
    if grep -qw avx512vl /proc/cpuinfo; then export TESSERA_ISA=avx2; fi
    local types=(s z) suites=(move scale product nibbles mixed_narrow)
    local type=type=${types[seed % 2]} sample=(--seed="$seed" --max-work=5000000)
    under_tsan conformance "${sample[@]}" --percent=8 "$type" threads=3
    under_tsan level1 --seed="$seed" --percent=1
    under_tsan batches "${sample[@]}" --percent=10 "$type" threads=3
    under_tsan extensions "${sample[@]}" --suite=medium --percent=10
    under_tsan lapack "${sample[@]}" --percent=10 "$type" threads=3
    under_tsan tiles "${sample[@]}" --suite="${suites[seed % 5]}" --percent=5
    under_tsan conformance --seed="$seed" --percent=2 --max-work=20000000 --threads=256 "$type"
    # These take no seed, so one round is enough.
    if ((round == 0)); then
        run "${sanitized[@]}" "$tests/teams/tsan_teams"
        under_tsan conformance --case routine=gemm type=s trans_b=T m=1900 n=1803 k=260 --threads=256
        for routine in getrf potrf sytrf geqrf geqp3; do
            under_tsan lapack --case routine="$routine" type=s m=900 n=900 --threads=5
        done
        under_tsan conformance --case routine=trsm type=s m=2048 n=256 --threads=7
    fi
}

part_shortages() { run "$stress/shortages" "$seed"; }

on_other_machine=(env LD_PRELOAD="$stress/libother_machine.so")

# A quota of 2.5 processors, in each version's files. Its throttling stops all threads at once.
part_quota() {
    local root=$stress/cgroups
    rm -rf "$root"
    mkdir -p "$root/proc/self" "$root"/sys/fs/cgroup/{job,cpu/job}
    echo '250000 100000' >"$root/sys/fs/cgroup/job/cpu.max"
    echo 250000 >"$root/sys/fs/cgroup/cpu/job/cpu.cfs_quota_us"
    echo 100000 >"$root/sys/fs/cgroup/cpu/job/cpu.cfs_period_us"
    for group in 0::/job/step 3:cpu:/job; do
        echo "$group" >"$root/proc/self/cgroup"
        run "${on_other_machine[@]}" FAKE_ROOT="$root" "$build/bin/tessera" info |
            grep "threads: *3 (the cgroup's CPU quota)"
        run "${on_other_machine[@]}" FAKE_ROOT="$root" OMP_NUM_THREADS=64 "$build/bin/tessera" info |
            grep "threads: *3 (the cgroup's CPU quota)"
    done
    # timeout leads a process group of its own.
    timeout 600 "$tests/conformance" --seed="$seed" --percent=3 --max-work=5000000 threads=3 &
    while kill -STOP -- -$! 2>/dev/null; sleep 0.01; kill -CONT -- -$! 2>/dev/null; do
        sleep 0.01
    done
    wait $!
}

# same_bits_for_any_cache COMMAND...: two of these sizes in each round.
same_bits_for_any_cache() {
    local sizes=(1 $((1 << 30)) 32768 1310720 0 $((4 << 20)) 100000 2097152)
    run env TESSERA_RECORD_DIGESTS=1 "$here/../same_bits.sh" "$stress/real.digest" "$@"
    for bytes in "${sizes[@]:seed % 4 * 2:2}"; do
        run "$here/../same_bits.sh" "$stress/real.digest" \
            "${on_other_machine[@]}" FAKE_L2_BYTES="$bytes" "$@"
        tail -4 "$log" | grep -q "^the L2 cache has $bytes bytes"
    done
}

part_caches() {
    local sample=(--seed="$seed" --percent=2 --max-work=20000000)
    same_bits_for_any_cache "$tests/digest" "${sample[@]}"
    same_bits_for_any_cache "$tests/level1/level1_digest" --seed="$seed" --percent=150
    same_bits_for_any_cache "$tests/extensions/extensions" --digest --suite=large "${sample[@]}"
    same_bits_for_any_cache "$tests/lapack/lapack_cases" --digest "${sample[@]}"
    same_bits_for_any_cache "$tests/tile/tiles" --digest --suite=product "${sample[@]}"
}

# These two take the whole share in one round.
part_long_operands() {
    run "$stress/long_operands" "$seed" "$share"
}

part_fuzzers() {
    run "$here/fuzzers.sh" "$build"
    for name in case_lists cgroups settings; do
        run "${sanitized[@]}" "$stress/fuzz_$name" -seed=$((seed % 999999999 + 1)) \
            -max_total_time=$((share / 3 + 1)) -max_len=10000 -timeout=60 \
            -artifact_prefix="$stress/" "$stress/$name.inputs"
    done
}

# A round has a shell of its own, in which the first error ends it.
make_round() {
    set +e
    (set -e; "part_$part") >"$log" 2>&1
    result=$?
    set -e
}

status=0
for part in "${parts[@]}"; do
    start=$SECONDS
    for ((round = 0, result = 0; result == 0; round++)); do
        seed=$((first_seed + round))
        make_round
        if [[ $part = @(long_operands|fuzzers) ]] || ((SECONDS - start >= share)); then break; fi
    done
    if ((result == 0)); then
        echo "$part: ok in $((SECONDS - start)) s, with seeds $first_seed to $seed"
        grep -E ' of the [0-9]+ calls' "$log" || true
    elif ((result == 77)) && [ "$part" = long_operands ]; then
        echo "$part: $(tail -1 "$log")" # which starts with "skipped: "
    else
        tail -100 "$log"
        echo "$part: FAILED; to repeat it: $0 $build $share $seed $part"
        status=1
    fi
done
exit $status
