/* The first rows of a triangle's inverse. Row i starts at column i, and what lies before that is
 * masked, because a structural zero must not meet an infinity:
 *
 *     vector 0   \ m m|x x x|x x x|x x      A vector joins the panel with its first row. Its
 *     vector 1        |\ m m|x x x|x x      terms are masked (m) until its last row has started.
 *     vector 2              |\ m m|x x
 */
#include "kernel/cholesky/panel.h"

/* The lanes of vector v that belong to the rows before `end`. */
INLINE mask rows_before(int64_t end, int v) { return first_scalars(clamp(end - v * VEC, 0, VEC)); }

/* The terms of those columns before j in which the last of these vectors meets the diagonal. */
INLINE void take_masked_terms(int vecs, const upper_triangle *t, const scalar *strip, int64_t j,
                              panel_sums sums) {
    term_form form = {.vecs = vecs, .masked_vecs = 1, .column_step = t->at.column_step};
    int64_t first = (vecs - 1) * VEC;
    int64_t count = min(j - first, VEC);
    const scalar *row = element_of(t->at, first, j);
    for (int64_t k = 0; k < count; k++) {
        vec column[STRIP_VECS];
        mask started[STRIP_VECS];
        started[vecs - 1] = first_scalars(k + 1);
        load_column(vecs, strip + (first + k) * STRIP_ROWS, column);
        take_term(form, column, started, row, 0, PANEL, sums);
        row += t->at.row_step;
    }
}

/* Finishes the panel's own columns, which meet the diagonal if they are `masked`. */
INLINE void finish_panel(int vecs, bool masked, const upper_triangle *t, scalar *strip, int64_t j,
                         panel_sums sums) {
    static const scalar one = 1;
    term_form form = {
        .vecs = vecs, .masked_vecs = masked ? vecs : 0, .column_step = t->at.column_step};
    const scalar *reciprocals = panel_reciprocals(t, j);
    const scalar *row = element_of(t->at, j, j);
    UNROLLED (c, PANEL) {
        if (!masked || j + c >= 0) {
            /* The row that starts here takes the 1 of I. So do the later ones, which are masked. */
            mask started[STRIP_VECS];
            UNROLLED (v, form.masked_vecs) {
                sums[c][v] = v_select(rows_before(j + c, v), sums[c][v], v_load_repeated(&one, 1));
                started[v] = rows_before(j + c + 1, v);
            }
            divide_column(vecs, reciprocals, c, sums[c]);
            store_column(vecs, sums[c], strip + (j + c) * STRIP_ROWS);
            take_term(form, sums[c], masked ? started : NULL, row, c + 1, PANEL, sums);
        }
        row = in_register(row + t->at.row_step);
    }
}

INLINE void invert_panel(int vecs, const upper_triangle *t, scalar *strip, int64_t j) {
    panel_sums sums;
    clear_panel(vecs, sums);
    UNROLLED (v, vecs) take_masked_terms(v + 1, t, strip, j, sums);
    /* Beyond the diagonal, a panel has all the vectors, since a lower strip ends there. */
    if (vecs < STRIP_VECS || j < STRIP_ROWS) {
        finish_panel(vecs, true, t, strip, j, sums);
        return;
    }
    take_terms((term_form){.vecs = vecs, .column_step = t->at.column_step}, j - STRIP_ROWS,
               strip + STRIP_ROWS * STRIP_ROWS, STRIP_ROWS, element_of(t->at, STRIP_ROWS, j),
               t->at.row_step, sums);
    finish_panel(vecs, false, t, strip, j, sums);
}

void PER_ISA(invert_strip)(const upper_triangle *triangle, int64_t rows, scalar *strip) {
    assert(rows == min(triangle->order, STRIP_ROWS) && (triangle->unit || triangle->reciprocals));
    assert(!triangle->conjugated && !triangle->backwards);
    const upper_triangle t = *triangle; /* No store can alias this copy. */
    for (int64_t j = first_panel(t.order); j < t.order; j += PANEL)
        WITH_CONSTANT(vectors_in(min(j + PANEL, rows)), STRIP_VECS, invert_panel, &t, strip, j);
}
