/* Moving parts of a band to and from aligned memory. */
#pragma once

#include "kernel/band/terms.h"

/* Whole vectors. Given a plain zero, gcc would call memset for each few of them. */
INLINE void set_to_zero(scalar *to, int64_t count) {
    vec zeros = v_in_register(v_zero());
    for (int64_t i = 0; i < count; i += VEC) v_store(to + i, zeros);
}

/* The last two vectors may overlap. */
INLINE void copy_run(scalar *to, const scalar *from, int64_t count) {
    if (count < VEC) {
        v_store_ragged(to, v_load_masked(from, first_scalars(count)), first_scalars(count));
        return;
    }
    for (int64_t i = 0; i + VEC < count; i += VEC) v_store(to + i, v_load(from + i));
    v_store(to + count - VEC, v_load(from + count - VEC));
}

/* The same, followed by zeros up to `padded`, which like `to` is a multiple of a vector. */
INLINE void copy_padded(scalar *to, const scalar *from, int64_t count, int64_t padded) {
    int64_t i = 0;
    for (; i + VEC <= count; i += VEC) v_store(to + i, v_load(from + i));
    if (i < count) {
        v_store(to + i, v_load_masked(from + i, first_scalars(count - i)));
        i += VEC;
    }
    set_to_zero(to + i, padded - i);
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

/* These touch only what the band holds. */
void PER_ISA(copy_rows_in)(const band_rows *rows);
void PER_ISA(copy_rows_out)(const band_rows *rows);

/* Before copy_rows_in, gives a copy with aligned rows its zeros, up to a whole line. */
INLINE void clear_around_rows(const band_rows *r) {
    int64_t held_by_all = start_of_vector(clamp(r->held.end, 0, r->columns));
    int64_t padded = round_up(r->columns, LINE);
    for (int64_t k = 0; k < r->rows; k++) {
        set_to_zero(r->copy + k * r->ld, k + r->held.begin);
        set_to_zero(r->copy + k * r->ld + held_by_all, padded - held_by_all);
    }
}
