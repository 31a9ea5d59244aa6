/* One type's module. The kernels keep to what C and CUDA C++ share, so that the tests can also
 * compile them for the host. */
#ifndef KERNEL
#define KERNEL(name, arguments, blocks_per_multiprocessor)                                         \
    extern "C" __global__ void __launch_bounds__(THREADS, blocks_per_multiprocessor)               \
        name(const arguments p)
#endif

#include "cuda/kernels/band.cuh"
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/diagonals.cuh"
#include "cuda/kernels/tiles.cuh"
