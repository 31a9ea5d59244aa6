#!/bin/sh
# Holds the stand-in driver's layouts for ldmatrix, mma.sync and wgmma to those of NVIDIA's CuTe. It
# needs no GPU. INCLUDE is CUTLASS's folder of headers, which in PyPI's nvidia-cutlass is
# cutlass_library/source/include.
#
#   scripts/check_fragment_layouts.sh INCLUDE NVCC
set -eu
if [ $# -ne 2 ]; then
    echo "usage: $0 INCLUDE NVCC" >&2
    exit 2
fi
root=$(dirname "$0")/..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# nvcc knows where CUDA's headers are. It hands a .cpp file to the host's compiler.
"$2" -std=c++17 -isystem "$1" -I"$root/include" -I"$root/src" -I"$root/tests/cuda/driver" \
    -c "$root/scripts/fragment_layouts.cpp" -o "$work/layouts.o"
"${CXX:-c++}" "$work/layouts.o" -o "$work/layouts"

# On the host CuTe complains of each descriptor's address, which the comparison does not use.
status=0
"$work/layouts" >"$work/report" || status=$?
grep -v cast_smem_ptr_to_uint "$work/report"
exit $status
