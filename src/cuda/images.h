/* The compiled kernels, as the library carries them. */
#pragma once

enum { S_MODULE, D_MODULE, C_MODULE, Z_MODULE, TILE_MODULE, CUDA_MODULES };

/* What cuModuleLoadData takes for each module. All are null in a build without nvcc. */
extern const void *const tsri_cuda_images[CUDA_MODULES];

/* The oldest driver that can load them, as cuDriverGetVersion counts. */
extern const int tsri_cuda_oldest_driver;
