/* A strip of sides, solved with a triangle. */
#include "kernel/cholesky/panel.h"

/* The panel that starts at column j. The strip's columns lie `step` apart. */
INLINE void solve_panel(int vecs, const upper_triangle *t, scalar *strip, int64_t step, int64_t j) {
    term_form form = {.vecs = vecs, .conjugated = t->conjugated, .column_step = t->at.column_step};
    panel_sums sums;
    clear_panel(vecs, sums);
    const scalar *from = strip + j * step;
    UNROLLED (c, PANEL) {
        if (j + c >= 0) load_column(vecs, from, sums[c]);
        from = in_register(from + step);
    }
    take_terms(form, j, strip, step, element_of(t->at, 0, j), t->at.row_step, sums);

    const scalar *reciprocals = panel_reciprocals(t, j);
    const scalar *row = element_of(t->at, j, j);
    scalar *to = strip + j * step;
    UNROLLED (c, PANEL) {
        if (j + c >= 0) {
            divide_column(vecs, reciprocals, c, sums[c]);
            store_column(vecs, sums[c], to);
            take_term(form, sums[c], NULL, row, c + 1, PANEL, sums);
        }
        row = in_register(row + t->at.row_step);
        to = (scalar *)in_register(to + step);
    }
}

INLINE void solve_panels(int vecs, const upper_triangle *t, int64_t found, scalar *strip,
                         int64_t step) {
    for (int64_t j = found > 0 ? found : first_panel(t->order); j < t->order; j += PANEL)
        solve_panel(vecs, t, strip, step, j);
}

void PER_ISA(solve_strip)(const upper_triangle *triangle, int64_t found, int64_t rows,
                          scalar *strip) {
    assert(found == 0 || (triangle->order - found) % PANEL == 0);
    assert(0 < rows && rows <= STRIP_ROWS && (triangle->unit || triangle->reciprocals));
    const upper_triangle t = *triangle; /* No store can alias this copy. */
    scalar *first = t.backwards ? strip + (t.order - 1) * STRIP_ROWS : strip;
    int64_t step = t.backwards ? -STRIP_ROWS : STRIP_ROWS;
    WITH_CONSTANT(vectors_in(rows), STRIP_VECS, solve_panels, &t, found, first, step);
}
