/* Finds out what a GPU is and how fast it can be, before its cases are measured. */
#pragma once

#include "bench/result.h"

/* Starts the GPU's worker and, if no peer was named, makes the installed cuBLAS the peer.
 * Fails if the GPU cannot be used, or if a case does not fit in its memory. */
void open_gpu(struct options *options, struct report *report);

/* Measures the bandwidth, and with the first peer the peak rate of each type that a case has. */
void measure_gpu_rates(struct report *report);

/* The longer of moving each operand once and doing the arithmetic, at those rates. */
void derive_gpu_limit(const struct gpu_survey *gpu, struct result *result);
