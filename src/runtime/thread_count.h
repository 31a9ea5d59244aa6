/* How many threads a call may use. docs/threads.md gives the rules. */
#pragma once

#include "runtime/handle.h"

#include <stdint.h>

/* The most threads for a job of this length on the calling thread. */
int tsri_thread_limit(tsr_handle h, int64_t nanoseconds);

/* The process's count, as a program that was written for another BLAS sets and gets it. Such a
 * program saves and restores the count, so this one leaves out what OpenMP says for the moment. A
 * count below 1 restores the default. */
void tsri_set_host_threads(int threads);
int tsri_host_threads(void);

/* The processors that the process may use, within its CPU quota. */
int tsri_usable_processors(void);
