/* Adding the splits of a product of tiles. */
#include "cuda/kernels/tile/finish.cuh"
