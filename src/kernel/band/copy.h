/* Moving parts of a band to and from aligned memory. */
#pragma once

#include "kernel/band/terms.h"

INLINE void copy_run(scalar *to, const scalar *from, int64_t count) {
    int64_t i = 0;
    for (; i + VEC <= count; i += VEC) v_store(to + i, v_load(from + i));
    if (i == count) return;
    mask last = first_scalars(count - i);
    v_store_ragged(to + i, v_load_masked(from + i, last), last);
}

/* The same, followed by zeros up to `padded`, which like `to` is a multiple of a vector. */
INLINE void copy_padded(scalar *to, const scalar *from, int64_t count, int64_t padded) {
    int64_t i = 0;
    for (; i + VEC <= count; i += VEC) v_store(to + i, v_load(from + i));
    for (; i < padded; i += VEC) v_store(to + i, v_load_masked(from + i, scalars_before(count - i)));
}

/* Some rows of a band, and their transpose. Element (k, c) is at first + k + c*step in the band,
 * which holds it if c - k is in `held`, and at copy + c + k*ld in the transpose. */
typedef struct {
    scalar *first;
    int64_t step, rows, columns;
    range held;
    bool conjugated;
    scalar *copy;
    int64_t ld;
} band_rows;

/* Fills the rest of each row of the copy with zeros, up to a whole line. */
void PER_ISA(copy_rows_in)(const band_rows *rows);
void PER_ISA(copy_rows_out)(const band_rows *rows);
