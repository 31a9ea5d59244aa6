/* The register block, which kernels.h pictures, and the steps that every user of it takes. */
#pragma once

#include "kernel/cholesky/kernels.h"

/* A panel is no wider than a vector is long, where that leaves enough sums, so that little is
 * wasted beside a diagonal. Three vectors then fill 24 of 32 registers, or 12 of 16. Shorter
 * vectors come in even numbers, which keeps a strip's rows whole panels. */
enum {
    PANEL = VEC_BYTES == 64 ? 8 : (VEC > 1 || VEC_REGISTERS == 32 ? 4 : 2),
    STRIP_VECS = VEC / PANEL > 0 ? 3 : (VEC_BYTES == 16 && VEC_REGISTERS == 32 ? 4 : 2),
    STRIP_ROWS = STRIP_VECS * VEC,
};
_Static_assert(STRIP_ROWS % PANEL == 0 && TINY_ORDER % PANEL == 0, "rows come in whole panels");
_Static_assert(STRIP_ROWS <= (int)MOST_STRIP_ROWS, "callers leave room for the tallest strip");

typedef vec panel_sums[PANEL][STRIP_VECS];

INLINE int64_t vectors_in(int64_t rows) { return (rows + VEC - 1) >> VEC_LOG2; }

INLINE void load_column(int vecs, const scalar *from, vec *column) {
    UNROLLED (v, vecs) column[v] = v_in_register(v_load(from + v * VEC));
}

INLINE void store_column(int vecs, const vec *column, scalar *to) {
    UNROLLED (v, vecs) v_store(to + v * VEC, column[v]);
}

INLINE void clear_panel(int vecs, panel_sums sums) {
    UNROLLED (c, PANEL)
        UNROLLED (v, vecs) sums[c][v] = v_zero();
}

/* How a panel takes its terms. All but the last two members are constants. */
typedef struct {
    int vecs;
    int masked_vecs; /* So many of the last vectors take a term only in the lanes of their mask. */
    bool adds;       /* Otherwise the terms are subtracted. */
    bool conjugated; /* the triangle's elements */
    int64_t column_step;
} term_form;

/* Columns `begin` up to `end` of the panel take the term x t, with t from a row of the triangle.
 * Its elements are reached from three pointers, each plus 0, 1 or 2 steps, which x86 can address
 * without a register for each. A complex term is x t.re and then (i x) t.im. */
INLINE void take_term(term_form form, const vec *x, const mask *masks, const scalar *row, int begin,
                      int end, panel_sums sums) {
    enum { REACH = 3 };
    const scalar *from[] = {row, row + REACH * form.column_step,
                            row + 2 * REACH * form.column_step};
    if (!__builtin_constant_p(form.column_step)) {
        if (PANEL > (int)REACH) from[1] = in_register(from[1]);
        if (PANEL > 2 * REACH) from[2] = in_register(from[1] + REACH * form.column_step);
    }
    vec signs = form.conjugated ? imaginary_signs(true) : real_signs(true);
    UNROLLED (part, PARTS) {
        vec by[STRIP_VECS];
        UNROLLED (v, form.vecs) by[v] = part ? flip_signs(v_swap_parts(x[v]), signs) : x[v];
        UNROLLED (c, PANEL) {
            if (c < begin || c >= end) continue;
            vec t = v_splat(((const real *)(from[c / REACH] + c % REACH * form.column_step))[part]);
            UNROLLED (v, form.vecs) {
                if (v >= form.vecs - form.masked_vecs)
                    sums[c][v] = v_fma_masked(-by[v], t, sums[c][v], masks[v]);
                else
                    sums[c][v] =
                        form.adds ? v_fma(by[v], t, sums[c][v]) : v_fnma(by[v], t, sums[c][v]);
            }
        }
    }
}

/* The whole panel takes `count` terms, from columns of the strip that lie `x_step` apart and rows
 * of the triangle that lie `row_step` apart. The hardware does not follow rows that are a leading
 * dimension apart, so they are prefetched. The line of a row's first element came with the panel
 * before. */
INLINE void take_terms(term_form form, int64_t count, const scalar *x, int64_t x_step,
                       const scalar *row, int64_t row_step, panel_sums sums) {
    enum { TERMS_AHEAD = 64 / PANEL }; /* This is about 100 cycles. */
    int lines = __builtin_constant_p(row_step) ? 0 : (PANEL + CACHE_LINE - 1) / CACHE_LINE;
    int64_t ahead = TERMS_AHEAD * row_step + (PANEL - 1) * form.column_step;
    for (; count > 0; count--) {
        UNROLLED (line, lines)
            __builtin_prefetch(row + ahead - line * CACHE_LINE * form.column_step);
        vec column[STRIP_VECS];
        load_column(form.vecs, x, column);
        take_term(form, column, NULL, row, 0, PANEL, sums);
        x += x_step;
        row += row_step;
    }
}

/* Those of the panel that starts at column j, or null if the diagonal is unit. */
INLINE const scalar *panel_reciprocals(const upper_triangle *t, int64_t j) {
    return t->unit ? NULL : in_register(t->reciprocals + j);
}

/* Divides column c of a panel by its element of the diagonal. */
INLINE void divide_column(int vecs, const scalar *reciprocals, int c, vec *column) {
    if (!reciprocals) return;
    scaling by = scaling_by(reciprocals + c, false);
    UNROLLED (v, vecs) column[v] = scaled(column[v], by);
}

/* A narrow panel would read beyond the triangle if it took the terms of earlier columns. So it is
 * the first, which has none, and it starts before column 0. */
INLINE int64_t first_panel(int64_t order) { return -(-order & (PANEL - 1)); }
