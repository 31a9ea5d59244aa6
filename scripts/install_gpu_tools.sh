#!/bin/sh
# Installs from NVIDIA's wheels, into a folder, what checks the kernels without a GPU: cuobjdump and
# nvdisasm in nvidia/cu13/bin, and CuTe's headers in cutlass_library/source/include.
#
#   scripts/install_gpu_tools.sh PYTHON FOLDER
set -eu
[ ! -x "$2/nvidia/cu13/bin/cuobjdump" ] || exit 0
"$1" -m pip install --quiet --disable-pip-version-check --no-deps --no-compile --target "$2" \
    'nvidia-cuda-cuobjdump==13.*' 'nvidia-cuda-nvdisasm==13.*' 'nvidia-cutlass==4.2.*'
