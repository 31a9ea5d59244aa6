/* Takes the place of src/cuda/images.c: the stand-in driver's images are paths. */
#include "cuda/images.h"

const void *const tsri_cuda_images[CUDA_MODULES] = {
    MODULE_DIRECTORY "/module_s.so", MODULE_DIRECTORY "/module_d.so",
    MODULE_DIRECTORY "/module_c.so", MODULE_DIRECTORY "/module_z.so",
    MODULE_DIRECTORY "/module_tile.so"};
const int tsri_cuda_oldest_driver = 12000;
