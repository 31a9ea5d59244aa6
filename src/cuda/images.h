/* The compiled kernels. */
#pragma once

enum { CUDA_TYPES = 4 };

/* What cuModuleLoadData takes, for s, d, c and z; null in a build without nvcc. */
extern const void *const tsri_cuda_images[CUDA_TYPES];

/* The oldest driver that can load them, as cuDriverGetVersion counts. */
extern const int tsri_cuda_oldest_driver;
