/* A step on short columns that have been transposed. Each has a lane, so nothing is masked or
 * folded, and the elements of v are broadcast. */
#include "kernel/pivoted_qr/lanes.h"

#include "simd/reductions.h"

/* v^H a, for the columns of one vector. A complex chain keeps a vr and a vi apart. */
INLINE vec dot_down(const transposed_step *s, const scalar *a) {
    vec sums[SHORT_CHAINS][PARTS];
    UNROLLED (c, SHORT_CHAINS)
        UNROLLED (part, PARTS) sums[c][part] = v_zero();
    sums[0][0] = v_load(a);
    int64_t i = 1;
#define ADD_ROW(c)                                                                                 \
    UNROLLED (part, PARTS)                                                                         \
    sums[c][part] = v_fma(v_load(a + (i + (c)) * s->ld),                                           \
                          v_splat(((const real *)(s->v + i + (c)))[part]), sums[c][part])
    for (; i + SHORT_CHAINS <= s->rows; i += SHORT_CHAINS)
        UNROLLED (c, SHORT_CHAINS) ADD_ROW(c);
    UNROLLED (c, SHORT_CHAINS - 1)
        if (i + c < s->rows) ADD_ROW(c);

    UNROLLED (round, __builtin_ctz(SHORT_CHAINS)) {
        int half = SHORT_CHAINS / 2 >> round;
        UNROLLED (c, half)
            UNROLLED (part, PARTS) sums[c][part] += sums[c + half][part];
    }
    factor signs = signs_for(false);
    signs.swapped = -signs.swapped;
    return join_parts(sums[0][0], sums[0][PARTS - 1], signs);
}

/* a = a + f v, below the first row. In complex types that is a + f vr + (i f) vi. */
INLINE void update_down(const transposed_step *s, scalar *a, vec f) {
    vec by[2] = {f, flip_signs(v_swap_parts(f), real_signs(true))};
#pragma GCC unroll 2
    for (int64_t i = 1; i < s->rows; i++) {
        vec row = v_load(a + i * s->ld);
        UNROLLED (part, PARTS)
            row = v_fma(by[part], v_splat(((const real *)(s->v + i))[part]), row);
        v_store(a + i * s->ld, row);
    }
}

/* The first column whose norm is in every lane of `largest`. */
INLINE int64_t column_of_norm(const transposed_step *s, int64_t first, ivec largest) {
    for (int64_t j = first;; j += VEC) {
        uint32_t found = i_at_least_bits((ivec)v_load(s->norms + j), largest);
        if (found) return j + __builtin_ctz(found) / PARTS;
    }
}

int64_t PER_ISA(reflect_transposed)(const transposed_step *step) {
    assert(step->rows > 0 && length_of(step->columns) > 0);
    const transposed_step s = *step; /* No store can alias this copy. */
    int64_t first = s.columns.begin & -VEC;
    ivec largest = {0};
    uint32_t doubts = 0;
    for (int64_t j = first; j < s.columns.end; j += VEC) {
        scalar *a = s.a + j;
        vec f = coefficients_from(dot_down(&s, a), s.tau);
        vec r = v_load(a) + f;
        v_store(a, r);
        if (s.rows == 1) continue;
        vec norms = v_load(s.norms + j);
        uint32_t doubtful = downdate(&norms, v_load(s.floors + j), r);
        if (doubtful) norms = v_select(v_mask(doubtful), -norms, norms);
        v_store(s.norms + j, norms);
        doubts |= doubtful;
        largest = i_max(largest, (ivec)norms);
        update_down(&s, a, f);
    }
    if (doubts) return NORMS_IN_DOUBT;
    return max(column_of_norm(&s, first, i_largest(largest)), s.columns.begin);
}
