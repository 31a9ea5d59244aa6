/* Products of a tile of weights with rows whose pieces make a few bands. */
#include "cuda/kernels/tile/weights/product.cuh"

KERNEL_WITH_HEAD_START(multiply_weights_light, weight_arguments, WEIGHT_THREADS, LIGHT_BLOCKS) {
    multiply_weights(MOST_LIGHT_BANDS, &p);
}
