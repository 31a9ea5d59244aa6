#!/bin/sh
# The build stage, with a cmake that builds nothing and fails where it is told to.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

script toolkit/bin/cmake <<'END'
case $* in *"${CMAKE_FAILS_AT:-nowhere}"*)
    printf 'FAILED: some.o \ncc -Werror -c some.c\nsome.c:1: error: no such thing\n'
    exit 1
    ;;
esac
END
mkdir driver
: >driver/libcuda.so.1
export LD_LIBRARY_PATH="$scratch/driver"

check 1 graphs
holds out "probe: there is no GPU to run on: cannot load NVIDIA's driver"
matches out '^graphs +NOT RUN +its programs were not built'
lacks logs/build.log cmake

# A build alone needs no GPU.
check 0 build -- -DTESSERA_WERROR=ON
holds out 'gpu-check: 1 ok'
matches logs/build.log "cmake -S .* -DTESSERA_NVCC=$NVCC .*-DTESSERA_WERROR=ON"
holds logs/build.log '--target gpu_runtime_tests'

use_driver() {
    echo "int cuInit(unsigned flags) { return $1; }" | "$CC" -shared -xc - -o driver/libcuda.so.1
}
use_driver 100
check 1 graphs
holds out 'there is no GPU to run on: the driver finds none (CUDA error 100)'
use_driver 0

export CMAKE_FAILS_AT=gpu_tests
check 1 graphs speed
holds out 'gpu_tests: some.c:1: error: no such thing'
holds out 'gpu-check: 1 FAILED, 2 NOT RUN'

# A part that fails costs only the stages that need it.
export CMAKE_FAILS_AT=gpu_runtime_tests LD_LIBRARY_PATH="$scratch/driver:$scratch/no_cublas"
check 1 graphs speed
matches out '^graphs +NOT RUN '
holds logs/speed.log 'was checked and is right'
if "$python" -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")'; then
    export CMAKE_FAILS_AT=python_package
    check 1 graphs torch
    matches out '^graphs +ok '
    matches out '^torch +NOT RUN '
fi

export NVCC=/nowhere/nvcc
check 1 smoke
matches out '^build +FAILED .* there is no nvcc'
