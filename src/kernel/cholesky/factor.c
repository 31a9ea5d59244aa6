/* The square at the end of a strip of L. It is a solve whose triangle is the strip itself, and is
 * found as it goes.
 *
 *       found columns     the square
 *     +---------------+-----+
 *     | t t t t t t t |\    |           The panel's own rows (t) are broadcast. The vectors above
 *     | t t t t t t t |  \  |           them are done, and drop out.
 *     +---------------+-----+-----+
 *     |               |     |\    |
 *     +---------------+-----+-----+
 *
 * Each column waits for a root, a reciprocal, a product and a multiply-add. That chain is followed
 * in scalars, beside the vectors, so that no move between lanes lengthens it. */
#include "kernel/cholesky/panel.h"
#include "kernel/cholesky/scalars.h"

typedef struct {
    scalar *x;           /* the first vector that holds a row of the panel's own, in column 0 */
    int64_t lane_offset; /* of the first such row, in scalars */
    int64_t j;
    scalar *reciprocals;
    int64_t failed_row; /* from 1, within the panel */
} diagonal_panel;

/* Only a vector that is longer than the panel has an offset. */
INLINE int64_t offset_of(const diagonal_panel *p) { return VEC / PANEL > 1 ? p->lane_offset : 0; }

/* The element of a column that lies in the panel's own row `row`, which is a constant. */
INLINE scalar own_element(const diagonal_panel *p, const vec *column, int row) {
    vec holder = column[row / VEC];
    int64_t lane = (offset_of(p) + row % VEC) * PARTS;
    return scalar_of(holder[lane], holder[lane + PARTS - 1]);
}

/* The lane of that element's real part (0) or imaginary part (1). */
INLINE mask own_lane(const diagonal_panel *p, int row, int part) {
    return v_mask(1U << ((offset_of(p) + row % VEC) * PARTS + part));
}

/* Scales column c below the diagonal. What lies above it is no part of L, and is cleared so that
 * it cannot grow. */
INLINE void finish_column(int vecs, const diagonal_panel *p, int c, real root, real reciprocal,
                          vec *column) {
    UNROLLED (v, vecs) {
        if (v <= c / VEC) {
            mask below = v_lanes_from((offset_of(p) + c + 1 - v * VEC) * PARTS);
            column[v] = v_select(below, column[v], v_zero());
        }
        column[v] *= v_splat(reciprocal);
        vec stored =
            v == c / VEC ? v_select(own_lane(p, c, 0), v_splat(root), column[v]) : column[v];
        v_store(p->x + (p->j + c) * STRIP_ROWS + v * VEC, stored);
    }
}

INLINE void factor_panel(int vecs, diagonal_panel *p) {
    if (vecs * VEC < PANEL) return; /* The rows are whole panels. */
    term_form form = {.vecs = vecs, .conjugated = true, .column_step = 1};
    scalar *own_rows = p->x + offset_of(p);
    panel_sums sums;
    UNROLLED (c, PANEL) {
        load_column(vecs, p->x + (p->j + c) * STRIP_ROWS, sums[c]);
        if (IS_COMPLEX) sums[c][c / VEC] = v_select(own_lane(p, c, 1), v_zero(), sums[c][c / VEC]);
    }
    take_terms(form, p->j, p->x, STRIP_ROWS, own_rows, STRIP_ROWS, sums);

    real d = __real__ own_element(p, sums[0], 0);
    UNROLLED (c, PANEL) {
        scalar *own = own_rows + (p->j + c) * STRIP_ROWS;
        if (!is_positive(d)) {
            own[c] = d;
            p->failed_row = c + 1;
            return;
        }
        real root = LIBM(sqrt)(d);
        real reciprocal = 1 / root;
        p->reciprocals[c] = reciprocal;
        if (c + 1 < PANEL) {
            scalar below = times_real(own_element(p, sums[c], c + 1), reciprocal);
            d = minus_square(__real__ own_element(p, sums[c + 1], c + 1), below);
        }
        finish_column(vecs, p, c, root, reciprocal, sums[c]);
        take_term(form, sums[c], NULL, in_register(own), c + 1, PANEL, sums);
    }
}

int64_t PER_ISA(factor_strip)(int64_t found, int64_t rows, scalar *strip, scalar *reciprocals) {
    assert(0 < rows && rows <= STRIP_ROWS && rows % PANEL == 0);
    for (int64_t i = 0; i < rows; i += PANEL) {
        int64_t first = i & -VEC;
        diagonal_panel p = {.x = strip + first,
                            .lane_offset = i - first,
                            .j = found + i,
                            .reciprocals = reciprocals + i};
        WITH_CONSTANT(vectors_in(rows - first), STRIP_VECS, factor_panel, &p);
        if (p.failed_row) return i + p.failed_row;
    }
    return 0;
}
