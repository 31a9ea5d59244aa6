/* Applying a narrow block to a transposed C. The vectors run across its columns, which are
 * independent, so the elements of V are broadcast, and each sum is one chain down the rows. */
#include "kernel/qr/narrow.h"

/* The vectors in a strip of C. Their share of W fills 24 of 32 registers, or 8 of 16. */
enum { WIDEST = VEC_REGISTERS == 32 ? 3 : 1 };

/* `vecs` vectors of each row of C, the last of which has `last` scalars. */
typedef struct {
    scalar *first;
    int64_t ld, last;
} strip;

typedef vec strip_rows[NARROW][WIDEST];

/* W = V^H C. As in level 3, C times the real parts and times the imaginary ones are summed apart.
 */
INLINE void project(int vecs, const narrow_block *b, strip c, strip_rows w) {
    vec sums[NARROW][PARTS][STRIP_VECS];
    clear_sums(vecs, NARROW, sums);
    for (int64_t i = 0; i < b->order; i++) {
        vec row[WIDEST];
        load_rows(vecs, vecs == 1, first_scalars(c.last), c.first + i * c.ld, row);
        UNROLLED (k, NARROW)
            add_multiple(vecs, row, b->tiles + place_of_row(i) + k * LINE, sums[k]);
    }
    UNROLLED (k, NARROW)
        UNROLLED (v, vecs) w[k][v] = sum_of(sums[k], v, signs_of_multiplier(true));
}

/* A vector, and i times it. Its product with a scalar is then two multiply-adds by broadcasts. */
typedef vec turned_rows[NARROW][PARTS][WIDEST];

INLINE void turn(int vecs, strip_rows w, turned_rows turned_w) {
    UNROLLED (k, NARROW) {
        UNROLLED (v, vecs) {
            turned_w[k][0][v] = w[k][v];
            if (IS_COMPLEX)
                turned_w[k][PARTS - 1][v] = flip_signs(v_swap_parts(w[k][v]), real_signs(true));
        }
    }
}

/* Adds row k of W times by[k * LINE], for each k. */
INLINE void add_combination(int vecs, turned_rows w, const scalar *by, vec *sums) {
    UNROLLED (k, NARROW) {
        UNROLLED (part, PARTS) {
            vec term = v_splat(((const real *)(by + k * LINE))[part]);
            UNROLLED (v, vecs) sums[v] = v_fma(w[k][part][v], term, sums[v]);
        }
    }
}

INLINE void reflect_strip(int vecs, const narrow_block *b, strip c) {
    strip_rows w, mixed;
    turned_rows held;
    project(vecs, b, c, w);
    turn(vecs, w, held);
    for (int k = 0; k < NARROW; k++) {
        vec sums[WIDEST];
        UNROLLED (v, vecs) sums[v] = v_zero();
        add_combination(vecs, held, b->factor[0] + k, sums);
        UNROLLED (v, vecs) mixed[k][v] = -v_in_register(sums[v]);
    }
    turn(vecs, mixed, held);
    int64_t order = b->order;
    for (int64_t i = 0; i < order; i++) {
        scalar *row = c.first + i * c.ld;
        vec sums[WIDEST];
        UNROLLED (v, vecs) sums[v] = v_load_first(row + v * VEC, c.last);
        add_combination(vecs, held, b->tiles + place_of_row(i), sums);
        UNROLLED (v, vecs) v_store_first(row + v * VEC, sums[v], c.last);
    }
}

void PER_ISA(reflect_across)(const narrow_block *b, const oriented *c) {
    int64_t j = 0;
    for (; j + WIDEST * VEC <= c->columns; j += WIDEST * VEC)
        reflect_strip(WIDEST, b, (strip){c->base + j, c->ld, VEC});
    for (; j < c->columns; j += VEC)
        reflect_strip(1, b, (strip){c->base + j, c->ld, min(c->columns - j, VEC)});
}

void PER_ISA(project_across)(const narrow_block *b, const oriented *c, scalar *to, int64_t ld) {
    for (int64_t j = 0; j < c->columns; j += VEC) {
        strip own = {c->base + j, c->ld, min(c->columns - j, VEC)};
        strip_rows w;
        project(1, b, own, w);
        for (int k = 0; k < b->count; k++)
            v_store_first(to + j + k * ld, flip_signs(w[k][0], imaginary_signs(true)), own.last);
    }
}
