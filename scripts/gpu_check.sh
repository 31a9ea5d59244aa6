#!/bin/sh
# Builds Tessera, checks its results on this machine's GPU, and races it against cuBLAS.
# It installs nothing: it needs a C compiler, CMake and the CUDA toolkit.
#
#   scripts/gpu_check.sh BUILD JOBS [CMAKE_OPTION]...
set -eu
build=$1
jobs=$2
shift 2
cd "$(dirname "$0")/.."

give_up() {
    echo "gpu-check: $1" >&2
    exit 1
}

nvcc=$(scripts/find_nvcc.sh) ||
    give_up 'there is no nvcc; install the CUDA toolkit, or name it with NVCC=/path/to/nvcc'
command -v "${CC:-cc}" >/dev/null || give_up "there is no C compiler (${CC:-cc})"
command -v cmake >/dev/null || give_up 'there is no cmake'

# The driver is asked before the build, which takes minutes on a small machine.
mkdir -p "$build"
"${CC:-cc}" scripts/gpu_probe.c -o "$build/gpu_probe" -ldl
reason=$("$build/gpu_probe") || give_up "there is no GPU to run on: $reason"

if [ ! -f "$build/CMakeCache.txt" ] && command -v ninja >/dev/null; then set -- -G Ninja "$@"; fi
cmake -S . -B "$build" --log-level=WARNING -DTESSERA_GPU_CHECK=ON -DTESSERA_CUDA=ON \
    -DTESSERA_NVCC="$nvcc" "$@"
cmake --build "$build" --parallel "$jobs" --target tessera_cli gpu_tests

# The oracles on the host take most of the time, so the programs run side by side.
: >"$build/failures"
for program in "$build"/tests/gpu/cuda_*conformance; do
    (
        output=$("$program" 2>&1) || echo "$?" >>"$build/failures"
        printf '== %s\n%s\n' "${program##*/}" "$output"
    ) &
done
wait
! grep -qx 77 "$build/failures" || give_up 'Tessera cannot use this GPU'
[ ! -s "$build/failures" ] || give_up 'some of the cases above failed'

# The loader often has not been told of the toolkit's cuBLAS.
toolkit=$(dirname "$(realpath "$nvcc")")/..
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$toolkit/lib64:$toolkit/lib"
"$build/bin/tessera" bench gpu --device cuda
exec "$build/bin/tessera" bench tiles --device cuda
