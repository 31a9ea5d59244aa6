/* Transposing rows of a band. A quad of each column holds a few rows, so the loads and stores move
 * elements between quads, and shuffles only move them within. */
#include "kernel/band/copy.h"

INLINE range columns_held(const band_rows *r, int64_t k) {
    return (range){max(k + r->held.begin, 0), min(k + r->held.end, r->columns)};
}

INLINE void move_singly(bool inwards, const band_rows *r, int64_t k, range columns) {
    for (int64_t c = columns.begin; c < columns.end; c++) {
        scalar *in_band = r->first + k + c * r->step;
        scalar *in_copy = r->copy + c + k * r->ld;
        *(inwards ? in_copy : in_band) = conjugate_if(r->conjugated, inwards ? *in_band : *in_copy);
    }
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

/* The columns that a group of QUAD rows all hold go in blocks, of which the last two may overlap. */
INLINE void move_rows(bool inwards, const band_rows *r) {
    for (int64_t top = 0; top < r->rows; top += QUAD) {
        range shared = {columns_held(r, top + QUAD - 1).begin, columns_held(r, top).end};
        bool has_blocks = top + QUAD <= r->rows && length_of(shared) >= VEC;
        if (has_blocks) {
            for (int64_t c = shared.begin; c + VEC < shared.end; c += VEC)
                move_block(inwards, r, top, c);
            move_block(inwards, r, top, shared.end - VEC);
        }
        for (int64_t k = top; k < min(top + QUAD, r->rows); k++) {
            range held = columns_held(r, k);
            move_singly(inwards, r, k, (range){held.begin, has_blocks ? shared.begin : held.end});
            if (has_blocks) move_singly(inwards, r, k, (range){shared.end, held.end});
        }
    }
}

void PER_ISA(copy_rows_in)(const band_rows *rows) {
    const band_rows r = *rows; /* No store can alias this copy. */
    int64_t padded = round_up(r.columns, LINE);
    vec zeros = v_in_register(v_zero()); /* gcc would call memset for each few stores. */
    for (int64_t k = 0; k < r.rows; k++) {
        range held = columns_held(&r, k);
        scalar *row = r.copy + k * r.ld;
        for (int64_t c = 0; c < held.begin; c += VEC) v_store(row + c, zeros);
        for (int64_t c = start_of_vector(max(held.end, 0)); c < padded; c += VEC)
            v_store(row + c, zeros);
    }
    move_rows(true, &r);
}

void PER_ISA(copy_rows_out)(const band_rows *rows) {
    const band_rows r = *rows;
    move_rows(false, &r);
}
