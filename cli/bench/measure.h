/* Gives each library, the baseline and the limit their turns at a case. */
#ifndef CLI_MEASURE_H
#define CLI_MEASURE_H

#include "result.h"
#include "worker.h"

/* The command itself never touches CUDA, which does not survive a fork. The reply describes the
 * device, or says why it cannot be used. */
void start_gpu_worker(int gpu_number, struct reply *reply);

/* Loads the peers and Python, and notes what was found. Fails if one cannot be loaded.
 * For a GPU, its worker must have been started. */
void start_measuring(struct report *report);

/* Fills in the timings of result->problem, and complains of whatever goes wrong. */
void measure(const struct options *options, struct result *result);

/* The seconds that TASK_COPY or TASK_GEMM takes on the problem's operands, or NaN. */
double measure_gpu_task(const struct options *options, enum task task,
                        const struct problem *problem);

#endif
