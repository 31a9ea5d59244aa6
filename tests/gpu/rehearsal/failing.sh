#!/bin/sh
# Each stage can fail, says why, and lets the others run.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

export STAND_IN_VICE=drops_kernels SANITIZER_SAYS='Invalid __global__ read of size 4 bytes'
check 1 --prebuilt smoke speed conformance sanitizer streams graphs cublas-header
holds out 'gpu-check: 7 FAILED'
matches out '^conformance +FAILED .* [1-9][0-9]* failed; 7 of 7 jobs failed$'
matches out '^ +.*emulated_gpu_check --case routine='
holds out 'gpu: ssymv L 70: Tessera gave a wrong result'
holds out 'memcheck blas: Invalid __global__ read of size 4 bytes'
matches out 'streams: tsr_[a-z_]+: it wrote nothing on the default stream'
holds logs/interop.log "not 'row 2 = 2 -6, largest at 5'"
[ "$(cat logs/*.log | wc -c)" -gt 40000 ] || fail 'too little was printed to strain the summary'
unset SANITIZER_SAYS

export STAND_IN_VICE=ignores_streams
check 1 --prebuilt streams graphs cublas-header
holds out 'gpu-check: 3 FAILED'
holds out "the call did not run in its stream's order"
holds out 'the call ran during the capture'
holds out 'streams: calls on a stream: the matrix is wrong'
holds logs/interop.log 'a result on the host: it is not the sum of what was queued before it'

export STAND_IN_VICE=ignores_events
check 1 --prebuilt streams cublas-header
holds out 'two streams at one workspace: the second stream did not wait for the first'
matches out '^cublas-header +ok '

export STAND_IN_VICE=waits_for_kernels
run 1 $programs/cuda_streams tsr_saxpy
holds out 'FAILED: tsr_saxpy: the call waited for its stream'

export STAND_IN_VICE=faults
check 1 --prebuilt conformance
matches out '^    conformance 1/2: the case crashed after: tsr_.*illegal address \(CUDA error 700\)$'
unset STAND_IN_VICE

echo 'echo "========= ERROR SUMMARY: 0 errors"' | script toolkit/bin/compute-sanitizer
check 1 --prebuilt sanitizer
holds out 'memcheck blas: compute-sanitizer succeeded, but no case ran'

# A crash after a flood of bytes that are no text, and a program that is not there.
script $programs/cuda_streams <<'END'
head -c 300000 /dev/zero | tr '\0' '\377'
kill -KILL $$
END
rm $programs/cuda_graphs
check 1 --prebuilt streams graphs
matches out '^    streams: died of signal 9: \?+\.\.\.$'
holds out 'graphs: cannot start build/tests/gpu/cuda_graphs: '

refuses() {
    message=$1
    shift
    run 2 "$python" "$ROOT/scripts/gpu_check" --build build --logs logs --jobs 2 "$@"
    holds err "$message"
    is_empty out
}
refuses "there is no stage 'smok'; the stages are: build smoke speed " smok
refuses "'soon' must be a whole number above 0" smoke:soon
refuses "--seconds: '0' must be a whole number above 0" --seconds 0
refuses "the stage 'build' does not go with --prebuilt" --prebuilt build
refuses 'cannot make the folder for the logs: ' --logs gpu.cases/logs
