/* Takes the place of src/cuda/images.c: the stand-in driver's images are paths. */
#include "cuda/images.h"

#define PATH_OF(name, set) MODULE_DIRECTORY "/module_" #name ".so",
const void *const tsri_cuda_images[CUDA_MODULES] = {EACH_MODULE(PATH_OF)};
const int tsri_cuda_oldest_driver = 12000;
