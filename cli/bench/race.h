/* Gives each library, the baseline and the limit their turns at a case. */
#pragma once

#include "result.h"
#include "worker/worker.h"

/* The command itself never touches CUDA, which does not survive a fork. The reply describes the
 * device, or says why it cannot be used. */
void start_gpu_worker(int gpu_number, struct reply *reply);

/* Loads a library as the peer with this number. The reply has its real path, or what went wrong. */
void load_peer(const struct options *options, int peer, const char *name, struct reply *reply);

/* Loads the peers and Python, and notes what was found. Fails if one cannot be loaded. */
void load_rivals(struct report *report);

/* Fills in the timings of result->problem, and complains of whatever goes wrong. */
void measure(const struct options *options, struct result *result);

/* The seconds that one workload takes on the GPU, or NaN. The limit's copy has no peer. */
double measure_on_gpu(const struct options *options, const char *peer,
                      const struct workload *workload, const struct problem *problem);
