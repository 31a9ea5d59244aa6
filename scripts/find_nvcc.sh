#!/bin/sh
# Prints the path of nvcc: $NVCC, or the one on the PATH, or the toolkit's in its usual place.
# Failing those, and given a folder, it installs NVIDIA's wheels there.
#
#   scripts/find_nvcc.sh [VENV]
set -eu

if [ -n "${NVCC:-}" ]; then
    command -v "$NVCC"
    exit
fi
if command -v nvcc || command -v /usr/local/cuda/bin/nvcc; then exit; fi
[ $# -eq 1 ] || exit 1

installed() { realpath -e "$1"/lib/python3*/site-packages/nvidia/cu13/bin/nvcc 2>/dev/null; }
if installed "$1"; then exit; fi
# nvcc's wheel accepts any version of its parts, but its ptxas refuses a newer compiler's PTX.
python3 -m venv "$1"
"$1/bin/pip" install --quiet --disable-pip-version-check 'nvidia-cuda-nvcc==13.0.*' \
    'nvidia-nvvm==13.0.*' 'nvidia-cuda-crt==13.0.*' 'nvidia-cuda-runtime==13.0.*' \
    'nvidia-cuda-cccl==13.0.*' 'nvidia-cublas==13.1.0.*' >&2
installed "$1"
