/* The machine model: all that the library knows of the hardware, and all that was tuned for one
 * family of processors. Nothing here may change a bit of a result; core/bits.h holds what does.
 *
 * Code asks what the machine does well, never which processor it is. So tuning for a new processor
 * means a new row in machine.c. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* These size buffers and shape loops, so they are constants. They hold on every processor that
 * Tessera was tuned for, and a machine that differs only loses some speed. */
enum {
    CACHE_LINE_BYTES = 64,
    SMALLEST_L1_BYTES = 32 << 10,
    /* The hardware prefetches within a page. Addresses that are whole pages apart also compete for
     * one set of the L1 cache. */
    PAGE_BYTES = 4096,
};

/* Where a call's operands are taken to lie, given their size in bytes. They share the caches with
 * the rest of the program, so these were found by timing, and are not the sizes of the caches. */
typedef struct {
    int64_t within_l2;  /* Up to here, they stay in L2 beside a packed block. */
    int64_t filling_l2; /* From here on, a part comes from L3. */
    int64_t beyond_l2;  /* From here on, nearly all does. */
    int64_t filling_l3; /* From here on, a part comes from memory. */
    int64_t beyond_l3;  /* From here on, a call evicts what it has just stored. */
    int64_t in_memory;  /* From here on, nearly all comes from memory. */
} operand_sizes;

/* One row for each family of processors. */
typedef struct {
    /* The hardware brings several columns of at least this many bytes into L2 by itself, and
     * prefetches that compete with it lose up to a fifth. It is 0 where columns always need them.
     */
    int64_t streamed_column_bytes;
    /* The hardware also keeps up with a rank-one update of this many bytes. It is 0 where that is
     * no more than `filling_l2`. */
    int64_t streamed_update_bytes;
    /* Whatever comes from beyond L2 needs prefetches, and not only what comes from memory. */
    bool has_slow_l3;
    /* Loops that only load and store are no slower with the widest registers than with half of
     * them: in level 1, and in the real rank updates. */
    bool prefers_wide_vectors, prefers_wide_rank_updates;
} processor_tuning;

typedef struct {
    int64_t l2_bytes; /* of one cache, which several threads may share */
    operand_sizes operands;
    processor_tuning tuning;
} machine_model;

extern __attribute__((visibility("hidden"))) machine_model tsri_machine;

static inline const machine_model *machine(void) { return &tsri_machine; }

/* Whether columns of this length are better off without prefetches. */
static inline bool streams_columns(int64_t bytes) {
    int64_t shortest = machine()->tuning.streamed_column_bytes;
    return shortest > 0 && bytes >= shortest;
}

/* The topology is read from the system when it is first needed, which is only in a large call. */

/* The bytes of L2 that each member of a team of this size can count on. */
int64_t tsri_share_of_l2(int threads);

/* A number for the L3 cache of the processor that runs this thread, for the moment. Threads with
 * the same number share that cache. */
int tsri_current_l3(void);
