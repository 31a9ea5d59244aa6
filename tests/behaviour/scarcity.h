/* Stands between the static library and libc, through the linker's --wrap, to deny it memory and
 * threads and to count what it maps. */
#pragma once

#include "harness/target.h"

#include <stdatomic.h>

enum denial { DENY_NOTHING = 0, DENY_MAPPINGS = 1, DENY_HEAP = 2, DENY_THREADS = 4 };

struct scarcity {
    atomic_int denied;   /* a set of enum denial, in force now */
    atomic_int refusals; /* how often that made a request fail */
    atomic_int spared;   /* so many of those requests are granted first */
    int most_refusals;   /* and all are after so many refusals, unless this is 0 */
    _Atomic int64_t mapped, most_mapped;
};
extern struct scarcity scarcity;

/* On a stack of 48 KiB, unless a sanitizer has enlarged the frames. */
void run_on_small_stack(void (*function)(void));

/* A target on the heap, so that every mapping is the library's. Its calls, and nothing else, run
 * under the given denials, and on a small stack. */
struct target frugal_target(int denials);
