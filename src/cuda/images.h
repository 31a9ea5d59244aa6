/* The compiled kernels. */
#pragma once

/* One module for each of s, d, c and z, and then the tiles'. */
enum { TILE_MODULE = 4, CUDA_MODULES };

/* What cuModuleLoadData takes; null in a build without nvcc. */
extern const void *const tsri_cuda_images[CUDA_MODULES];

/* The oldest driver that can load them, as cuDriverGetVersion counts. */
extern const int tsri_cuda_oldest_driver;
