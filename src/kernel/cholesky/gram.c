/* The first rows of the Gram matrix U U^H. Column j of the result needs the strip's columns from j
 * on, so it can replace its own. A panel takes the terms of its own columns first, and then all the
 * later ones. The narrow panel is therefore the last. */
#include "kernel/cholesky/panel.h"

INLINE void gram_panel(int vecs, const upper_triangle *u, scalar *strip, int64_t j) {
    stepped adjoint = transposed(from_element(u->at, j, j));
    term_form form = {
        .vecs = vecs, .adds = true, .conjugated = true, .column_step = adjoint.column_step};
    scalar *own = strip + j * STRIP_ROWS;
    int64_t left = u->order - j;
    panel_sums sums;
    clear_panel(vecs, sums);
    const scalar *row = adjoint.base;
    UNROLLED (k, PANEL) {
        if (k >= left) break;
        vec column[STRIP_VECS];
        load_column(vecs, own + k * STRIP_ROWS, column);
        take_term(form, column, NULL, row, 0, k + 1, sums);
        row = in_register(row + adjoint.row_step);
    }
    take_terms(form, left - PANEL, own + PANEL * STRIP_ROWS, STRIP_ROWS, row, adjoint.row_step,
               sums);
    UNROLLED (c, PANEL)
        if (c < left) store_column(vecs, sums[c], own + c * STRIP_ROWS);
}

void PER_ISA(gram_strip)(const upper_triangle *triangle, int64_t rows, scalar *strip) {
    assert(0 < rows && rows <= STRIP_ROWS && !triangle->unit);
    const upper_triangle u = *triangle; /* No store can alias this copy. */
    for (int64_t j = 0; j < u.order; j += PANEL)
        WITH_CONSTANT(vectors_in(min(j + PANEL, rows)), STRIP_VECS, gram_panel, &u, strip, j);
}
