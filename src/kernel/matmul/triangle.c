/* Products and solves with a small triangle on the right. The rows are independent, so they fill
 * the vectors, and the triangle's elements are broadcast: none of its zeros is ever multiplied.
 *
 *        T              a strip of C
 *     \  |x x x|      +---+-----+---+     A register block first sums the columns before its own
 *       \|x x x|      |   |  j  |   |     panel (x), as in a general product. Then it finishes its
 *        |\ o o|      +---+-----+---+     own columns one by one, and each adds to the later
 *        |  \ o|                          ones (o) while it is still in registers.
 *        |    \|
 */
#include "core/divide.h"
#include "kernel/matmul/registers.h"

typedef enum { MULTIPLY, SOLVE, SOLVE_BY_DIVIDING } action;

/* Some rows, and how many of them the last vector holds. */
typedef struct {
    const scalar *b;
    scalar *c;
    int64_t last;
} strip;

static __attribute__((cold, noinline)) vec quotients(vec v, int64_t count, scalar divisor) {
    scalar each[VEC];
    v_store(each, v);
    for (int64_t i = 0; i < count; i++) each[i] = quotient(each[i], divisor);
    return v_load(each);
}

/* Stores column j of C, which is alpha (sums + B(j) T(j, j)) or (alpha B(j) - sums) / T(j, j).
 * `rows` hold column j of B, and are left with what the later columns need: B's, or a solve's C. */
INLINE void finish_column(action what, int vecs, const triangle_product *p, const strip *s,
                          int64_t j, const scalar *diagonal, vec *rows, column_sums sums) {
    factor signs = signs_of_product(false, p->conjugated);
    scaling alpha = scaling_by(p->alpha, false);
    /* A real multiplication by 1 costs less than a test for it. */
    bool scales = !IS_COMPLEX || *p->alpha != 1;
    if (what == MULTIPLY && !p->unit) add_multiple(vecs, rows, diagonal, sums);
    UNROLLED (v, vecs) {
        int64_t count = v == vecs - 1 ? s->last : VEC;
        vec result = sum_of(sums, v, signs);
        if (what == MULTIPLY) {
            /* clang would add -0 otherwise, which changes a zero when rounding down. */
            if (p->unit) result = v_in_register(result + rows[v]);
            if (scales) result = scaled(result, alpha);
        } else {
            result = scales ? add_scaled(rows[v], alpha, -result) : rows[v] - result;
            if (what == SOLVE_BY_DIVIDING)
                result = quotients(result, count, conjugate_if(p->conjugated, *diagonal));
            else if (!p->unit)
                result = multiply(result, factor_all(p->reciprocals + j, signs));
            rows[v] = result;
        }
        v_store_first(s->c + j * p->ldc + v * VEC, result, count);
    }
}

/* The columns from j on. Only the first panel may be narrow, and nothing comes before that. */
INLINE void do_panel(action what, int vecs, bool cut, const triangle_product *p, const strip *s,
                     int64_t j, int64_t width) {
    mask last = first_scalars(s->last);
    column_sums sums[PANEL_COLUMNS];
    vec rows[STRIP_VECS];
    clear_sums(vecs, PANEL_COLUMNS, sums);
    const scalar *earlier = what == MULTIPLY ? s->b : s->c;
    const scalar *t = p->t + j * p->column_step;
    for (int64_t i = 0; i < j; i++) {
        load_rows(vecs, cut, last, earlier, rows);
        add_term(vecs, PANEL_COLUMNS, rows, t, p->column_step, sums);
        earlier += what == MULTIPLY ? p->ldb : p->ldc;
        t += p->row_step;
    }
    UNROLLED (own, PANEL_COLUMNS) {
        if (own >= width) break;
        load_rows(vecs, cut, last, s->b + (j + own) * p->ldb, rows);
        finish_column(what, vecs, p, s, j + own, t, rows, sums[own]);
        UNROLLED (later, PANEL_COLUMNS)
            if (later > own && later < width)
                add_multiple(vecs, rows, t + (later - own) * p->column_step, sums[later]);
        t = in_register(t + p->row_step + p->column_step);
    }
}

/* The strip that starts at row i. Returns its number of rows. A product goes from the last column
 * back, so that it reads each one before replacing it. */
INLINE int64_t do_strip(action what, int vecs, bool cut, const triangle_product *p, int64_t i) {
    int64_t rows = cut ? min(p->rows - i, vecs * VEC) : vecs * VEC;
    strip s = {p->b + i, p->c + i, rows - (vecs - 1) * VEC};
    int64_t panels = divide_up(p->order, PANEL_COLUMNS);
    for (int64_t turn = 0; turn < panels; turn++) {
        int64_t panels_after = what == MULTIPLY ? turn : panels - 1 - turn;
        int64_t end = p->order - panels_after * PANEL_COLUMNS;
        int64_t j = max(end - PANEL_COLUMNS, 0);
        do_panel(what, vecs, cut, p, &s, j, end - j);
    }
    return rows;
}

/* Three heights keep the code small. Dividing is rare, and has only the lowest. */
INLINE void do_strips(action what, const triangle_product *product) {
    assert(product->rows > 0 && product->order > 0);
    const triangle_product p = *product; /* No store can alias this copy. */
    for (int64_t i = 0; i < p.rows;) {
        if (what != SOLVE_BY_DIVIDING && p.rows - i >= STRIP_ROWS)
            i += do_strip(what, STRIP_VECS, false, &p, i);
        else if (what != SOLVE_BY_DIVIDING && p.rows - i > VEC)
            i += do_strip(what, 2, true, &p, i);
        else
            i += do_strip(what, 1, true, &p, i);
    }
}

void PER_ISA(multiply_by_triangle)(const triangle_product *p) { do_strips(MULTIPLY, p); }

void PER_ISA(solve_with_triangle)(const triangle_product *p) {
    if (p->unit || p->reciprocals)
        do_strips(SOLVE, p);
    else
        do_strips(SOLVE_BY_DIVIDING, p);
}
