/* The GPU worker's part in a tile case: Tessera's call, a copy on the device, or cuBLAS's gemm. */
#ifndef CLI_GPU_TILE_WORKER_H
#define CLI_GPU_TILE_WORKER_H

#include "bench/worker.h"

void prepare_gpu_tiles(const struct request *request, struct reply *reply);
double time_gpu_tiles(const struct request *request);
void release_gpu_tiles(void);

#endif
