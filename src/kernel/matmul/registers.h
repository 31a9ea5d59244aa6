/* The register block, which kernels.h pictures, and the steps that every user of it takes. */
#pragma once

#include "kernel/matmul/kernels.h"

/* Six reals of B against 2 or 4 vectors of A keep 12 of 16 registers summing, or 24 of 32. That
 * hides the latency of the multiply-adds, and leaves registers for the vectors of A and one
 * broadcast. */
enum {
    STRIP_VECS = VEC_REGISTERS / 8,
    STRIP_ROWS = STRIP_VECS * VEC,
    STRIP_ROWS_LOG2 = __builtin_ctz(STRIP_ROWS)
};

_Static_assert(TALLEST_STRIP % STRIP_ROWS == 0, "callers cut rows at multiples of the tallest");

/* A complex column of B counts as two real ones: A times its real parts and A times its imaginary
 * parts are summed apart, so the inner loop is the same for every type and shuffles nothing. */
typedef vec column_sums[PARTS][STRIP_VECS];

INLINE void clear_sums(int vecs, int columns, column_sums *sums) {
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

/* The columns of a row of B are reached from two pointers, each plus 0, 1 or 2 times ldb. x86 can
 * address those without a register for each column. */
INLINE void add_term(int vecs, int columns, const vec *rows, const scalar *b, int64_t ldb,
                     column_sums *sums) {
    enum { REACH = 3 };
    const scalar *further = columns > REACH ? in_register(b + REACH * ldb) : b;
    UNROLLED (j, columns) {
        const scalar *from = j < REACH ? b : further;
        add_multiple(vecs, rows, from + j % REACH * ldb, sums[j]);
    }
}

/* The signs with which sum_of joins a complex column's two sums. */
INLINE factor signs_of_product(bool a_conjugated, bool b_conjugated) {
    factor signs = signs_for(a_conjugated);
    if (IS_COMPLEX && b_conjugated) signs.swapped = -signs.swapped;
    return signs;
}

INLINE vec sum_of(column_sums sums, int v, factor signs) {
    return join_parts(sums[0][v], sums[PARTS - 1][v], signs);
}

/* With `left` columns to go. Two middling panels at the end beat a whole one and a sliver. */
INLINE int64_t next_panel_width(int64_t left, int widest) {
    return left <= widest ? left : min((left + 1) / 2, widest);
}

/* Each shape of register block is a function of its own, called shape_VECTORS_COLUMNS. These apply
 * f(vectors, columns) to every shape, and give a table's entry for one. Its user says what 0
 * vectors mean, and leaves empty the shapes that its type or instruction set lacks. */
enum { MOST_SHAPE_VECS = 4, MOST_SHAPE_COLUMNS = 6 };
#define HEIGHTS(f, c) f(0, c) f(1, c) f(2, c) f(3, c) f(4, c)
#define EACH_SHAPE(f)                                                                              \
    HEIGHTS(f, 1) HEIGHTS(f, 2) HEIGHTS(f, 3) HEIGHTS(f, 4) HEIGHTS(f, 5) HEIGHTS(f, 6)
#define LIST_SHAPE(v, c) [(c)-1][v] = shape_##v##_##c,
