/* The memory that an operand occupies. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* `runs` runs of `run` elements, each `stride` elements after the one before: the columns of a
 * matrix, or the single elements of a vector. */
typedef struct {
    const char *name; /* the argument's, for messages */
    const void *start;
    int64_t run, runs;
    uint64_t stride;
} footprint;

static inline footprint matrix_footprint(const char *name, const void *start, int64_t rows,
                                         int64_t columns, int64_t ld) {
    return (footprint){name, start, .run = rows, .runs = columns, .stride = (uint64_t)ld};
}

/* op(X) is rows by columns. */
static inline footprint op_footprint(const char *name, const void *x, bool transposed, int64_t rows,
                                     int64_t columns, int64_t ld) {
    return matrix_footprint(name, x, transposed ? columns : rows, transposed ? rows : columns, ld);
}

/* Unsigned, because that of INT64_MIN does not fit otherwise. */
static inline uint64_t step_size(int64_t step) {
    return step < 0 ? -(uint64_t)step : (uint64_t)step;
}

static inline footprint vector_footprint(const char *name, const void *start, int64_t n,
                                         int64_t inc) {
    return (footprint){name, start, .run = 1, .runs = n, .stride = step_size(inc)};
}

/* A stride that is safe to compute with. A lone column's leading dimension means nothing, and may
 * be so large that offsets overflow, so the column's length takes its place. */
static inline int64_t tame_stride(footprint f) { return f.runs > 1 ? (int64_t)f.stride : f.run; }

/* From the first byte to the last, or -1 if that does not fit in 63 bits. */
static inline int64_t extent_bytes(footprint f, int64_t element_bytes) {
    int64_t extent = 0;
    bool overflow = __builtin_mul_overflow(f.runs - 1, f.stride, &extent) ||
                    __builtin_add_overflow(extent, f.run, &extent) ||
                    __builtin_mul_overflow(extent, element_bytes, &extent);
    return overflow ? -1 : extent;
}

/* Whether its extent fits with no need to work it out, which spares a short call a dozen
 * instructions for each operand. With all three below 2^29, it is under 2^59 elements, and so fits
 * even if those have 16 bytes. */
static inline bool is_plainly_small(footprint f) {
    return __builtin_expect(((uint64_t)f.run | (uint64_t)f.runs | f.stride) < 1U << 29, true);
}

/* Whether two operands whose extents intersect share a byte. Interleaved vectors do not, nor does
 * an operand that lies in a matrix's padding. */
__attribute__((cold)) bool tsri_shares_memory(footprint one, footprint other,
                                              int64_t element_bytes);

/* The outputs of a batch, one group after another. `describe` returns the number of a group's
 * members, and gives their footprint; it has no runs if they are not written. */
typedef struct {
    const void *const *starts;
    int64_t groups, element_bytes;
    const void *context;
    int64_t (*describe)(const void *context, int64_t group, footprint *each);
} output_list;

/* A member that shares a byte with an earlier one, or -1. */
int64_t tsri_find_overlap(const output_list *outputs);
