/* Transposing rows of a band. A quad of each column holds a few rows, so the loads and stores move
 * elements between quads, and shuffles only move them within. */
#include "kernel/band/copy.h"

INLINE range columns_held(const band_rows *r, int64_t k) {
    return (range){max(k + r->held.begin, 0), min(k + r->held.end, r->columns)};
}

INLINE void move_element(bool inwards, const band_rows *r, int64_t k, int64_t c) {
    scalar *in_band = r->first + k + c * r->step;
    scalar *in_copy = r->copy + c + k * r->ld;
    *(inwards ? in_copy : in_band) = conjugate_if(r->conjugated, inwards ? *in_band : *in_copy);
}

/* QUAD rows from k, and VEC columns from c. */
INLINE void move_block(bool inwards, const band_rows *r, int64_t k, int64_t c) {
    scalar *in_band = r->first + k + c * r->step;
    scalar *in_copy = r->copy + c + k * r->ld;
    vec v[QUAD];
    UNROLLED (i, QUAD) {
        v[i] = inwards ? v_load_quads(in_band + i * r->step, QUAD * r->step)
                       : v_load(in_copy + i * r->ld);
        if (IS_COMPLEX) v[i] = flip_signs(v[i], imaginary_signs(r->conjugated));
    }
    v_transpose_quads(v);
    UNROLLED (i, QUAD) {
        if (inwards) {
            v_store(in_copy + i * r->ld, v[i]);
            continue;
        }
        UNROLLED (q, VEC_QUADS) v_store_quad(in_band + (i + q * QUAD) * r->step, v[i], q);
    }
}

/* The columns that QUAD rows all hold go in blocks, which overlap at the ends so that the others
 * are aligned. At each end that leaves a small triangle. */
INLINE void move_quad_of_rows(bool inwards, const band_rows *r, int64_t top, range shared) {
    for (int64_t c = shared.begin; c + VEC < shared.end; c = start_of_vector(c) + VEC)
        move_block(inwards, r, top, c);
    move_block(inwards, r, top, shared.end - VEC);
    UNROLLED (i, QUAD) {
        range held = columns_held(r, top + i);
        UNROLLED (d, QUAD - 1 - i)
            if (shared.begin - d > held.begin)
                move_element(inwards, r, top + i, shared.begin - 1 - d);
        UNROLLED (d, i)
            if (shared.end + d < held.end) move_element(inwards, r, top + i, shared.end + d);
    }
}

INLINE void move_rows(bool inwards, const band_rows *rows) {
    const band_rows r = *rows; /* No store can alias this copy. */
    for (int64_t top = 0; top < r.rows; top += QUAD) {
        range shared = {columns_held(&r, top + QUAD - 1).begin, columns_held(&r, top).end};
        if (top + QUAD <= r.rows && length_of(shared) >= VEC) {
            move_quad_of_rows(inwards, &r, top, shared);
            continue;
        }
        for (int64_t k = top; k < min(top + QUAD, r.rows); k++) {
            range held = columns_held(&r, k);
            for (int64_t c = held.begin; c < held.end; c++) move_element(inwards, &r, k, c);
        }
    }
}

void PER_ISA(copy_rows_in)(const band_rows *rows) { move_rows(true, rows); }
void PER_ISA(copy_rows_out)(const band_rows *rows) { move_rows(false, rows); }
