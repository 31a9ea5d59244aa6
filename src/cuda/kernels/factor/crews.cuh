/* A crew works on one member of a batch. It is a power of two of threads, from one to a block:
 *
 *     crews of 8     | 0 1 2 3 | 4 5 6 7 | ...        a warp between each two bars
 *     crews of 64    |    0    |    0    |    1    |    1    | ...
 *                      leads               leads
 *
 * Its lanes are those of its threads that share a warp, and its first warp leads. What goes one
 * column at a time is left to the leaders, who need only shuffles and the warp's barrier for it.
 *
 * All crews of a block pass the same barriers and shuffles. So whether one is reached may depend on
 * the sizes and flags, but never on a member's numbers. */
#pragma once

#include "cuda/kernels/core.cuh"

/* A size, or an index into a member. The module defines IS_STAGED. */
#if IS_STAGED
typedef int place;
#else
typedef int64_t place;
#endif

DEVICE place lesser(place a, place b) { return a < b ? a : b; }
DEVICE place greater(place a, place b) { return a > b ? a : b; }

typedef struct {
    int size_log2, size, rank;
    int lanes, lane;
} crew;

DEVICE crew crew_of(int size_log2) {
    crew c;
    c.size_log2 = size_log2;
    c.size = 1 << size_log2;
    c.rank = (int)threadIdx.x & (c.size - 1);
    c.lanes = c.size < WARP ? c.size : WARP;
    c.lane = c.rank % WARP;
    return c;
}

DEVICE bool leads(crew c) { return c.rank < WARP; }

/* Waits for the crew, and makes its stores visible to it. */
DEVICE void meet(crew c) {
    if (c.size > WARP)
        __syncthreads();
    else
        __syncwarp();
}

/* Of the least power of two that is at least x, but no more than `limit`. */
DEVICE int log2_up_to(place x, int limit) {
    if (x >= 1 << limit) return limit;
#ifdef __CUDACC__
    return x > 1 ? 32 - __clz((int)x - 1) : 0;
#else
    return x > 1 ? 32 - __builtin_clz((int)x - 1) : 0;
#endif
}

/* These two give each of so many neighbouring lanes the same result. The whole warp calls them. */

DEVICE number sum_of_lanes(int lanes, number x) {
    for (int bit = lanes / 2; bit > 0; bit >>= 1) x = add(x, from_lane_xor(x, bit));
    return x;
}

DEVICE real_bits largest_of_lanes(int lanes, real_bits x) {
    for (int bit = lanes / 2; bit > 0; bit >>= 1) {
        real_bits other = __shfl_xor_sync(ALL_LANES, x, bit);
        if (other > x) x = other;
    }
    return x;
}

/* A thread's way through a matrix, whose elements the crew takes in turn, column after column. */
typedef struct {
    place i, j;
    int step_i, step_j;
} cursor;

DEVICE cursor first_element(crew c, place rows) {
    /* Any height beyond the crew's size gives the same quotients. */
    int height = (int)lesser(greater(rows, 1), THREADS + 1);
    return (cursor){c.rank % height, c.rank / height, c.size % height, c.size / height};
}

DEVICE cursor next_element(cursor e, place rows) {
    e.i += e.step_i;
    e.j += e.step_j;
    if (e.i >= rows) {
        e.i -= rows;
        e.j++;
    }
    return e;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): e is being declared */
#define EACH_ELEMENT(e, c, rows, columns)                                                          \
    for (cursor e = first_element(c, rows); e.j < (columns) && (rows) > 0;                         \
         e = next_element(e, rows))
/* NOLINTEND(bugprone-macro-parentheses) */
