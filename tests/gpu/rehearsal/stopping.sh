#!/bin/sh
# Time limits and signals lose no output, leave no process, and still give the summary.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# wait_until COMMAND...: the bound only keeps a broken check from hanging the test.
wait_until() {
    for _ in $(seq 1200); do
        ! "$@" 2>/dev/null || return 0
        sleep 0.05
    done
    fail "this never held: $*"
}
is_gone() { ! grep -q '^State:.[^Z]' "/proc/$1/status"; }

# It never ends, and its child is deaf to SIGTERM.
script $programs/cuda_streams <<'END'
(trap '' TERM && exec sleep 1000) &
echo $! >"$(dirname "$0")/child"
echo 'halfway there'
wait
END
child_ends() { wait_until is_gone "$(cat $programs/child)"; }

check 1 --prebuilt streams:2 cublas-header
matches out '^streams +TIMED OUT .* 1 of 1 jobs unfinished: its 2 s were over$'
holds out 'streams was at: halfway there'
matches out '^cublas-header +ok '
child_ends

check 1 --prebuilt --seconds 1 streams graphs
matches out "^streams +TIMED OUT .*the check's 1 s were over"
matches out "^graphs +NOT RUN +the check's 1 s were over"

# start_check STAGES: through make, in the background.
start_check() {
    rm -r logs
    command_line="make gpu-check GPU_STAGES='$1'"
    make --no-print-directory -C "$ROOT" gpu-check PYTHON="$python" JOBS=1 GPU_PREBUILT=1 \
        GPU_BUILD="$scratch/build" GPU_LOGS="$scratch/logs" GPU_STAGES="$1" >out 2>err &
    make=$!
}
terminate_check() {
    kill -TERM "$make"
    if wait "$make"; then fail 'a check that was stopped has succeeded'; fi
    ends_in_summary logs
}

# While a stage runs, its lines are in the log, and the earlier verdicts are in the summary's file.
start_check 'cublas-header streams graphs'
wait_until grep -q '^\[streams\] halfway there' logs/interop.log
matches logs/summary.txt '^cublas-header +ok '
matches logs/summary.txt '^streams +NOT RUN +the check was killed'
terminate_check
matches out '^streams +STOPPED .*the check got SIGTERM'
matches out '^graphs +NOT RUN +the check got SIGTERM'
holds out 'gpu-check: 1 ok, 1 STOPPED, 1 NOT RUN'
child_ends

# A kernel that never ends is named by the command that repeats its case.
export STAND_IN_VICE=hangs
start_check conformance
wait_until grep -q 'the kernel hangs' logs/conformance.log
terminate_check
matches out '^    conformance 1/1 was at: .*emulated_gpu_check --case routine='
