#!/bin/sh
# What cannot be checked is reported as skipped, with the reason, and never as ok.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# The PATH is narrowed to hide any real compute-sanitizer.
mv toolkit/bin/compute-sanitizer .
run 77 env PATH="$scratch/toolkit/bin" "$python" "$ROOT/scripts/gpu_check" --build build \
    --logs logs --jobs 2 --prebuilt speed sanitizer torch cupy
ends_in_summary logs
matches out '^speed +skipped .* there is no cuBLAS to race, so Tessera was timed alone$'
matches out '^    going on without cuBLAS.*libcublas\.so\.13'
matches logs/speed.log '^\[gpu\] ssymv L 70 +[0-9]'
holds logs/speed.log 'Stand-in GPU 0'
holds logs/speed.log "[tiles] Every result of Tessera's was checked and is right"
matches out '^sanitizer +skipped .* there is no compute-sanitizer '
matches out '^torch +skipped .*/python has no torch$'
matches out '^cupy +skipped .*/python has no cupy$'
holds out 'gpu-check: 4 skipped'

mkdir toolkit/compute-sanitizer
mv compute-sanitizer toolkit/compute-sanitizer
run 77 env PATH="$scratch/toolkit/bin" SANITIZER_SAYS='Error: Device not supported.' \
    "$python" "$ROOT/scripts/gpu_check" --build build --logs logs --jobs 8 --prebuilt sanitizer
matches out '^sanitizer +skipped .* compute-sanitizer does not support this device$'

export STAND_IN_VICE=has_no_gpu
check 77 --prebuilt smoke conformance streams graphs
holds out 'gpu-check: 4 skipped'
matches out '^smoke +skipped .* tsr_create_cuda: cannot start the driver: no device'
