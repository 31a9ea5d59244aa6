/* A panel's update of the rest of the matrix, with level 3's register block and its bits.
 *
 * Level 3 itself would pack W and L, and sum whole strips aside wherever they cross the diagonal.
 * With so few terms that takes up to half as long again. Here W is used where it lies, and each
 * panel of columns starts its strips at the vector that holds its diagonal. */
#include "kernel/indefinite/kernels.h"

#include "kernel/matmul/registers.h"

/* A few columns of C, and their rows of L, padded with zeros. */
typedef struct {
    const half_update *u;
    range columns;
    scalar l[MOST_PANEL_TERMS][PANEL_COLUMNS];
} column_panel;

INLINE range rows_of_column(const half_update *u, int64_t j) {
    return u->lower ? (range){j, u->order} : (range){0, j + 1};
}

/* The line before these, if the strip does not start on one, comes with the strip before. */
INLINE void fetch_strip_of_c(const scalar *column) {
    UNROLLED (line, (STRIP_ROWS + CACHE_LINE - 1) / CACHE_LINE)
        __builtin_prefetch(column + (line + 1) * CACHE_LINE - 1, 1);
}

/* The first terms also prefetch the next strip of C, a column each. */
INLINE void sum_strip(int vecs, const column_panel *p, int64_t i, column_sums *sums) {
    const half_update *u = p->u;
    clear_sums(vecs, PANEL_COLUMNS, sums);
    const scalar *w = u->w + i;
    const scalar *next = u->c + i + vecs * VEC + p->columns.begin * u->ldc;
    int64_t t = 0;
    vec rows[STRIP_VECS];
    for (; vecs == STRIP_VECS && t < min(u->terms, PANEL_COLUMNS); t++, w += u->ld) {
        fetch_strip_of_c(next + t * u->ldc);
        load_rows(vecs, false, v_mask(0), w, rows);
        UNROLLED (j, PANEL_COLUMNS) add_multiple(vecs, rows, &p->l[t][j], sums[j]);
    }
    for (; t < u->terms; t++, w += u->ld) {
        load_rows(vecs, false, v_mask(0), w, rows);
        UNROLLED (j, PANEL_COLUMNS) add_multiple(vecs, rows, &p->l[t][j], sums[j]);
    }
}

/* A strip that all the columns of a whole panel hold. */
NOT_INLINE void update_inner_strip(const column_panel *p, int64_t i) {
    column_sums sums[PANEL_COLUMNS];
    sum_strip(STRIP_VECS, p, i, sums);
    factor signs = signs_of_product(false, p->u->conjugated);
    int64_t ldc = p->u->ldc;
    scalar *c = p->u->c + i + p->columns.begin * ldc;
    UNROLLED (j, PANEL_COLUMNS) {
        UNROLLED (v, STRIP_VECS)
            v_store(c + v * VEC, v_load(c + v * VEC) - sum_of(sums[j], v, signs));
        c += ldc;
    }
}

INLINE void sum_aside(int vecs, const column_panel *p, int64_t i, vec aside[][STRIP_VECS]) {
    column_sums sums[PANEL_COLUMNS];
    sum_strip(vecs, p, i, sums);
    factor signs = signs_of_product(false, p->u->conjugated);
    UNROLLED (j, PANEL_COLUMNS)
        UNROLLED (v, vecs) aside[j][v] = sum_of(sums[j], v, signs);
}

/* Any other strip, with the rows from i up to `end`. */
NOT_INLINE void update_edge_strip(const column_panel *p, int64_t i, int64_t end) {
    const half_update u = *p->u; /* No store can alias this copy. */
    vec aside[PANEL_COLUMNS][STRIP_VECS];
    int64_t vecs = (end - i + VEC - 1) >> VEC_LOG2;
    WITH_CONSTANT(vecs, STRIP_VECS, sum_aside, p, i, aside);
    for (int64_t j = p->columns.begin; j < p->columns.end; j++) {
        range held = rows_of_column(&u, j);
        const vec *sum = aside[j - p->columns.begin];
        for (int64_t row = i; row < min(end, held.end); row += VEC, sum++) {
            scalar *c = u.c + row + j * u.ldc;
            if (row >= held.begin && row + VEC <= held.end) {
                v_store(c, v_load(c) - *sum);
            } else if (row + VEC > held.begin) {
                mask m = v_lanes_from(max(held.begin - row, 0) * PARTS) &
                         first_scalars(min(held.end - row, VEC));
                v_store_masked(c, v_load_masked(c, m) - *sum, m);
            }
        }
    }
}

static void gather_rows_of_l(column_panel *p) {
    const scalar *l = p->u->l + p->columns.begin;
    int64_t width = length_of(p->columns);
    int64_t terms = p->u->terms;
    int64_t ld = p->u->ld;
    if (width == PANEL_COLUMNS) {
        for (int64_t t = 0; t < terms; t++) memcpy(p->l[t], l + t * ld, sizeof p->l[t]);
        return;
    }
    for (int64_t t = 0; t < terms; t++)
        UNROLLED (j, PANEL_COLUMNS) p->l[t][j] = j < width ? l[t * ld + j] : 0;
}

void PER_ISA(update_half)(const half_update *u, range rows, range columns) {
    assert(u->terms > 0 && u->terms <= MOST_PANEL_TERMS);
    column_panel p;
    p.u = u;
    for (int64_t j = columns.begin; j < columns.end; j += PANEL_COLUMNS) {
        p.columns = (range){j, min(j + PANEL_COLUMNS, columns.end)};
        range first = rows_of_column(u, j);
        range last = rows_of_column(u, p.columns.end - 1);
        range any = {max(rows.begin, first.begin), min(rows.end, last.end)};
        if (length_of(any) <= 0) continue;
        int64_t start = any.begin - scalars_past_boundary(u->w + any.begin);
        for (int64_t column = j; column < p.columns.end; column++)
            fetch_strip_of_c(u->c + start + column * u->ldc);
        gather_rows_of_l(&p);
        bool is_whole = length_of(p.columns) == PANEL_COLUMNS;
        for (int64_t i = start; i < any.end; i += STRIP_ROWS) {
            if (is_whole && i >= last.begin && i + STRIP_ROWS <= min(first.end, any.end))
                update_inner_strip(&p, i);
            else
                update_edge_strip(&p, i, min(i + STRIP_ROWS, any.end));
        }
    }
}
