/* The compiled kernels, as the library carries them.
 *
 * Each file in modules/ is compiled on its own: once if its name starts with "tile", and otherwise
 * for each type. The build lists the results in cuda_modules.h, as X(name, set) in EACH_MODULE. */
#pragma once

#include "cuda_modules.h"

/* A call launches the kernels of one set, within which their names differ. */
typedef enum { S_KERNELS, D_KERNELS, C_KERNELS, Z_KERNELS, TILE_KERNELS, KERNEL_SETS } kernel_set;

/* What cuModuleLoadData takes for each module. All are null in a build without nvcc. */
extern const void *const tsri_cuda_images[CUDA_MODULES];

/* The oldest driver that can load them, as cuDriverGetVersion counts. */
extern const int tsri_cuda_oldest_driver;
