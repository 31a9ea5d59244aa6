/* The arrays of one case, in the host's memory or in a GPU's.
 *
 * A workload makes them on the host. A GPU then gets so many copies that each has left L2 before
 * its next turn. The host's are the only copy otherwise, so there the caches are warm.
 *
 *   host     [ pattern ]
 *   device   [ pattern pattern patt ]  [ pattern pattern patt ]  ...
 *            <------- bytes -------->  <----- next copy ------>
 */
#pragma once

#include "bench/cases/problem.h"

enum { CACHE_LINE = 64 };

/* LAPACK numbers the most: five arrays, each again as it was given, four lists and the infos. */
enum { MAX_ARRAYS = 15 };

/* All zeros for one that the case lacks. */
struct array {
    size_t bytes;
    size_t host_bytes; /* may be fewer in an input, which then repeats them */
    char *host, *device;
    bool is_output;
    const struct array *initial; /* what an output holds before a call, if the call reads it */
    const struct array *listed;  /* of a list of pointers, the array whose members they point at */
};

struct operands {
    struct problem problem;
    struct array arrays[MAX_ARRAYS]; /* each workload numbers its own */
    size_t copies, next;
};

/* Where one copy of each array is, or null. */
struct addresses {
    void *of[MAX_ARRAYS];
};

/* ---- For workloads ---- */

/* Host memory that starts on a cache line, and lasts until release_memory. */
void *allocate(size_t bytes);
/* These allocate on the host, and fill nothing. */
struct array new_input(size_t bytes, size_t host_bytes);
struct array new_output(size_t bytes);
/* The addresses of an array's members, which lie end to end. Each copy lists its own. */
struct array new_list(const struct array *listed, size_t members);
/* Fills the rest of an array on the host with repetitions of its start. */
void repeat_start(char *array, size_t start_bytes, size_t bytes);
/* Fills an array on the host with repetitions of what another has there. */
void copy_repeating(const struct array *to, const struct array *from);
/* memcpy, between addresses that a call was given. */
void copy_memory(void *to, const void *from, size_t bytes);
struct addresses host_addresses(const struct operands *operands);

/* ---- For the worker ---- */

void make_copies(struct operands *operands);
struct addresses next_copy(struct operands *operands);

/* Gives each output that a call reads its initial value, in every copy. */
void restore_outputs(const struct operands *operands);
/* Before a checked call, on the next copy. Beyond restore_outputs, it sets every bit of the other
 * outputs, so that an element that is not written shows. */
void set_up_outputs(struct operands *operands);
/* After that call, brings its outputs to the host. */
void fetch_outputs(const struct operands *operands);

void release_memory(void);
/* From now on, later cases reuse what is released. The first touch of fresh pages would take longer
 * than all else that the host does for a large case on a GPU. */
void keep_freed_memory(void);
