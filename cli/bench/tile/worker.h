/* A worker's part in a tile case on the CPU: Tessera's call, or a rival's. */
#ifndef CLI_TILE_WORKER_H
#define CLI_TILE_WORKER_H

#include "bench/worker.h"

/* The peer is the library that the worker has loaded, if any. */
void prepare_tiles(const struct request *request, void *peer, struct reply *reply);
double time_tiles(const struct request *request);
void release_tiles(void);

#endif
