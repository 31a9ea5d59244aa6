/* Products of a tile of weights with rows whose pieces make many bands. */
#include "cuda/kernels/tile/weights/product.cuh"

KERNEL_WITH_HEAD_START(multiply_weights_heavy, weight_arguments, WEIGHT_THREADS, 1) {
    multiply_weights(MOST_BANDS, &p);
}
