/* Level 1, as a family for the runner. Each routine has a suite of short vectors and one of long
 * ones, such as axpy_short and axpy_long. On CUDA, the suite `setups` has rotg and rotmg. */
#pragma once

#include "harness/runner.h"

/* Holds every case to the oracle. */
struct family vector_family(void);
/* Prints each result's digest, and fails if it changes with the thread count, address, increments
 * or entrance. These are the cases of digests/. */
struct family vector_digest_family(void);

/* One call of rotg or rotmg on the GPU must have the CPU's bits. */
enum { SETUP_CASES = 600 };
void run_setup_case(struct run *run, int64_t index);
