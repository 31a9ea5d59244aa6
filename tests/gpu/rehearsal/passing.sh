#!/bin/sh
# The whole check through make, and single stages, where nothing fails.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

site_packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
use_mock_cublas "$site_packages/nvidia/cu13/lib"
run 0 make --no-print-directory -C "$ROOT" gpu-check PYTHON="$python" JOBS=2 GPU_PREBUILT=1 \
    GPU_BUILD="$scratch/build" GPU_LOGS="$scratch/named logs" GPU_SECONDS=800 GPU_PERCENT=7
mv 'named logs' named
ends_in_summary named
for stage in smoke conformance sanitizer streams graphs cublas-header; do
    matches out "^$stage +ok +[0-9]+ s  [1-9][0-9]* cases passed, 0 failed\$"
done
matches out '^speed +ok '
holds out "gpu: Fastest peer's time over ours: geometric mean 0.10"
matches out '^    peer 1: .*/site-packages/nvidia/cu13/lib/libcublas\.so\.13$'
holds out '    [Products] 2 cases, ratio 0.10 (0.10 to 0.10), share '
holds out 'gpu-check: 7 ok, 2 skipped'

# The tables go to the logs alone, and those are few enough to collect.
lacks out microseconds
matches named/speed.log '^\[gpu\] ssymv L 70 +1000\.000 +100\.000 '
[ "$(find named -type f | wc -l)" -le 9 ] || fail 'there are too many logs'
holds named/gpu.json '"section": "Products"'
holds named/tiles.json '"routine": "matmul"'
holds named/conformance.log 'cuda_conformance --pooled --shard=2/2 --percent=7'
matches named/conformance.log '^\[conformance 1/2\] [0-9]{1,2} pooled blocks served [0-9]{3,} '
lacks named/sanitizer.log pooled
for tool in memcheck racecheck synccheck initcheck; do holds named/sanitizer.log "--tool $tool"; done

# Stages that are run singly add to one folder.
check 0 --prebuilt graphs
lacks out smoke
holds out 'gpu-check: 1 ok'
check 0 --prebuilt cublas-header
lacks out graphs
matches logs/interop.log '^graphs +ok '
matches logs/interop.log '^cublas-header +ok '

rm -r "$site_packages/nvidia"
use_mock_cublas toolkit/lib64
check 0 --prebuilt speed
matches out '^    peer 1: .*/toolkit/lib64/libcublas\.so\.13$'
