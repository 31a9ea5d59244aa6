/* The block of sums that level 3 keeps in registers. */
#pragma once

#include "kernel/matmul/kernels.h"

/* Six reals of B against 2 or 4 vectors of A: 12 of 16 registers, or 24 of 32. */
enum {
    TILE_VECS = VEC_REGISTERS / 8,
    TILE_ROWS = TILE_VECS * VEC,
    TILE_ROWS_LOG2 = __builtin_ctz(TILE_ROWS)
};

/* A complex column of B counts as two real ones: A times its real parts and A times its imaginary
 * parts are summed apart, so the inner loop is the same for every type and shuffles nothing. */
typedef vec column_sums[PARTS][TILE_VECS];

INLINE void clear_tile(int vecs, int columns, column_sums *sums) {
    UNROLLED (j, columns) {
        UNROLLED (part, PARTS)
            UNROLLED (v, vecs) sums[j][part][v] = v_zero();
    }
}

/* Vectors down a column, the last of which may be cut to the lanes of `last`. */
INLINE void load_rows(int vecs, bool cut, mask last, const scalar *a, vec *rows) {
    UNROLLED (v, vecs)
        rows[v] = v_in_register(cut && v == vecs - 1 ? v_load_masked(a + v * VEC, last)
                                                     : v_load(a + v * VEC));
}

INLINE void add_multiple(int vecs, const vec *rows, const scalar *b, column_sums sums) {
    UNROLLED (part, PARTS) {
        vec term = v_splat(((const real *)b)[part]);
        UNROLLED (v, vecs) sums[part][v] = v_fma(rows[v], term, sums[part][v]);
    }
}

/* Two pointers and the step reach a row of B. */
INLINE void add_term(int vecs, int columns, const vec *rows, const scalar *b, int64_t ldb,
                     column_sums *sums) {
    const scalar *further = columns > 3 ? in_register(b + 3 * ldb) : b;
    UNROLLED (j, columns) add_multiple(vecs, rows, (j < 3 ? b : further) + j % 3 * ldb, sums[j]);
}

INLINE factor signs_of_product(bool a_conjugated, bool b_conjugated) {
    factor signs = signs_for(a_conjugated);
    if (IS_COMPLEX && b_conjugated) signs.swapped = -signs.swapped;
    return signs;
}

INLINE vec sum_of(column_sums sums, int v, factor signs) {
    return join_parts(sums[0][v], sums[PARTS - 1][v], signs);
}

/* With `left` columns to go. Two middling tiles at the end beat a whole one and a sliver. */
INLINE int64_t next_tile_width(int64_t left, int widest) {
    return left <= widest ? left : min((left + 1) / 2, widest);
}

/* f(vectors, columns) for every shape, and a table's entry for the function of each. */
#define HEIGHTS(f, c) f(0, c) f(1, c) f(2, c) f(3, c) f(4, c)
#define EACH_SHAPE(f)                                                                              \
    HEIGHTS(f, 1) HEIGHTS(f, 2) HEIGHTS(f, 3) HEIGHTS(f, 4) HEIGHTS(f, 5) HEIGHTS(f, 6)
#define LIST_SHAPE(v, c) [(c)-1][v] = tiles_##v##_##c,
