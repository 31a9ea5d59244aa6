/* What the host's OpenMP runtimes say about threads. Tessera links none, and never starts one. */
#pragma once

#include "runtime/processors.h"

/* Looks for runtimes that have been loaded since the last look. The rest ask only those found. */
void tsri_find_openmp_runtimes(void);

/* Whether the calling thread is one of several in a parallel region. */
bool tsri_is_in_openmp_region(void);

/* The fewest threads that any runtime would give a region that the calling thread began, or INT_MAX
 * if there is no runtime. A count equal to `ignored` is passed over. */
int tsri_openmp_threads(int ignored);

/* A runtime that binds its threads pins the main one to its first place. If that is what the main
 * thread's mask holds, this widens it to all the places, which lie within the original mask. */
void tsri_undo_openmp_binding(processor_set *main_mask);
