/* What the files of the CPU back end share. */
#pragma once

#include "core/backend.h"
#include "cpu/variants.h"
#include "kernel/family.h"
#include "runtime/team.h"

#include <math.h>
#include <string.h>

EACH_OPERATION(OPERATION_PROTOTYPE, cpu)

/* ---- Time ----
 *
 * Rough times on one core, in nanoseconds. They only decide how many threads a job is worth. */

enum {
    BYTES_READ_PER_NS = 64,
    FLOAT_PRODUCTS_PER_NS = 32, /* multiply-adds */
    /* A double takes twice the room in a vector, and a complex product is four real ones. */
    PRODUCTS_PER_NS = FLOAT_PRODUCTS_PER_NS / BY_PRECISION(1, 2) / BY_DOMAIN(1, 4),
};

INLINE int64_t time_to_read(int64_t scalars) {
    return scalars / (BYTES_READ_PER_NS / SCALAR_BYTES);
}

INLINE int64_t time_to_multiply(int64_t m, int64_t n, int64_t k) {
    int64_t products = 0;
    if (__builtin_mul_overflow(m * n, k, &products)) products = INT64_MAX;
    return products / PRODUCTS_PER_NS;
}

/* ---- Cutting a range ---- */

/* Part `part` of `total` things cut into `parts` nearly equal runs, at multiples of `grain`. */
INLINE range even_part(int64_t total, int64_t grain, int64_t parts, int64_t part) {
    if (parts == 1) return (range){0, total}; /* A division takes 90 cycles on Skylake. */
    int64_t grains = divide_up(total, grain);
    return (range){grains * part / parts * grain, min(grains * (part + 1) / parts * grain, total)};
}

/* The same for a range, whose cuts lie multiples of `grain` from its beginning. */
INLINE range even_part_of(range all, int64_t grain, int64_t parts, int64_t part) {
    range own = even_part(length_of(all), grain, parts, part);
    return (range){all.begin + own.begin, all.begin + own.end};
}

/* The same for the n columns of a triangle, in equal areas. Parts count from the shortest column.
 * The first j columns from there hold (j / n)^2 of the area, so part p starts at n sqrt(p / parts).
 */
INLINE range triangle_part(int64_t n, bool lower, int parts, int part) {
    range from_short_side = {(int64_t)((double)n * sqrt((double)part / parts)),
                             (int64_t)((double)n * sqrt((double)(part + 1) / parts))};
    return lower ? (range){n - from_short_side.end, n - from_short_side.begin} : from_short_side;
}

/* `length` things from `begin`, or as many as there are before `end`. */
INLINE range piece_at(int64_t begin, int64_t length, int64_t end) {
    return (range){begin, min(begin + length, end)};
}

/* For a number of parts, which the usual numbers of threads then share evenly. x is at least 1. */
INLINE int power_of_two_up_to(int64_t x) {
    int highest_bit = 63 - __builtin_clzll(x);
    return 1 << highest_bit;
}

/* ---- Strided vectors ---- */

/* They pass through buffers of this many scalars, which stay in the L1 cache. */
enum { CHUNK = SMALLEST_L1_BYTES / 8 / SCALAR_BYTES };

/* Copies some elements of a vector to the start of a buffer. */
INLINE void gather(in_vector from, range elements, scalar *to) {
    if (from.inc == 1)
        memcpy(to, from.first + elements.begin, length_of(elements) * sizeof *to);
    else
        for (int64_t i = elements.begin; i < elements.end; i++) *to++ = from.first[i * from.inc];
}

/* Copies them back. */
INLINE void scatter(const scalar *from, range elements, out_vector to) {
    if (to.inc == 1)
        memcpy(to.first + elements.begin, from, length_of(elements) * sizeof *from);
    else
        for (int64_t i = elements.begin; i < elements.end; i++) to.first[i * to.inc] = *from++;
}
