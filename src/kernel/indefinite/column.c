/* Bringing a column up to date, and searching it. Sizes are compared by their bits, as integers,
 * which raises no flag and puts NaNs on top. */
#include "kernel/indefinite/kernels.h"

#include "simd/reductions.h"

/* Four lines in flight keep up with the L2 cache, and hide the latency of the multiply-adds. */
enum { BLOCK_VECS = VEC_BYTES == CACHE_LINE_BYTES ? 4 : 6 };

/* Both lanes of a complex scalar get its size. */
INLINE ivec sizes_of(vec x) {
    vec parts = v_abs(x);
    return (ivec)(IS_COMPLEX ? v_abs(parts + v_swap_parts(parts)) : parts);
}

/* The vectors from row i on, which may start before the column and end after it. */
INLINE void update_block(int vecs, const column_update *u, int64_t i, ivec *largest) {
    mask held[BLOCK_VECS];
    held[vecs - 1] = first_scalars(min(u->rows - i - (vecs - 1) * VEC, VEC));
    mask from_start = v_lanes_from(max(-i, 0) * PARTS);
    held[0] = vecs == 1 ? held[0] & from_start : from_start;
#define LOAD(p, v) ((v) == 0 || (v) == vecs - 1 ? v_load_masked(p, held[v]) : v_load(p))

    vec column[BLOCK_VECS];
    UNROLLED (v, vecs) column[v] = LOAD(u->from + i + v * VEC, v);
    factor signs = signs_for(false);
    if (u->conjugated) signs.swapped = -signs.swapped;
    const scalar *w = u->w + i;
    const scalar *l = u->l;
    for (int64_t t = 0; t < u->terms; t++) {
        factor by = factor_all(l, signs);
        UNROLLED (v, vecs) {
            vec term = v_in_register(LOAD(w + v * VEC, v));
            column[v] = v_fnma(term, by.straight, column[v]);
            if (IS_COMPLEX) column[v] = v_fnma(v_swap_parts(term), by.swapped, column[v]);
        }
        w += u->w_step;
        l += u->l_step;
    }

    ivec to_diagonal = scalar_numbers() + (lane_integer)(i - u->diagonal);
    UNROLLED (v, vecs) {
        v_store(u->to + i + v * VEC, column[v]);
        vec counted = (vec)((ivec)column[v] & (to_diagonal != -v * VEC));
        if (v == 0 || v == vecs - 1) counted = v_select(held[v], counted, v_zero());
        *largest = i_max(*largest, sizes_of(counted));
    }
}

real PER_ISA(update_column)(const column_update *given) {
    assert(given->rows > 0);
    const column_update u = *given; /* No store can alias this copy. */
    ivec largest = {0};
    int64_t i = -scalars_past_boundary(u.to);
    for (; i < u.rows; i += BLOCK_VECS * VEC) {
        int64_t vecs = min((u.rows - i + VEC - 1) >> VEC_LOG2, BLOCK_VECS);
        WITH_CONSTANT(vecs, BLOCK_VECS, update_block, &u, i, &largest);
    }
    return ((vec)i_largest(largest))[0];
}

int64_t PER_ISA(row_of_size)(int64_t rows, const scalar *column, real size) {
    /* Any NaN will do for another. */
    ivec wanted = i_min((ivec)v_splat(size), (ivec)v_splat(INFINITY) + 1);
    int64_t i = 0;
    uint32_t found = 0;
    for (; i + VEC <= rows; i += VEC) {
        found = i_at_least_bits(sizes_of(v_load(column + i)), wanted);
        if (found) break;
    }
    if (!found) found = i_at_least_bits(sizes_of(v_load_first(column + i, rows - i)), wanted);
    assert(found);
    return i + __builtin_ctz(found) / PARTS;
}
