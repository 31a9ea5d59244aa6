/* The memory that the command shares with every process under it. Each call is entered as it
 * happens, so it does not matter how a process ends. All of it starts as zeros. */
#pragma once

#include "routines.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds "SEGMENT:STAMP " for each `tessera run` that a process is under, innermost first. The
 * segment is one of System V's shared memory. The stamp tells a tally from whatever has the same
 * number in another namespace, or once that command is gone. */
#define TALLY_VARIABLE "TESSERA_RUN_TALLIES"

enum { MOST_SIZES = 4, SHAPE_BITS = 15, SHAPE_COUNT = 1 << SHAPE_BITS };

/* The calls of one routine whose sizes round up to the same powers of two. */
struct tally_row {
    _Atomic uint64_t key; /* 0 while the row is free; the low 16 bits are the routine's number */
    _Atomic uint64_t calls, nanoseconds;
    _Atomic uint64_t most[MOST_SIZES], inverted_least[MOST_SIZES];
};

struct tally {
    uint64_t stamp;
    bool profiling;
    atomic_bool not_started; /* the command could not be executed */
    atomic_bool loaded;      /* some process has the preloaded library */
    atomic_bool reached;     /* some call went to Tessera */
    /* Only for a profile: a hash table, and then a row for each routine's calls that found no room
     * in it. */
    struct tally_row rows[];
};

enum { TALLY_ROWS = SHAPE_COUNT + BLAS_ROUTINE_COUNT };

static inline size_t tally_bytes(bool profiling) {
    return sizeof(struct tally) + (profiling ? TALLY_ROWS * sizeof(struct tally_row) : 0);
}
