/* Products and solves with a small triangle on the right. The rows are independent, so they fill
 * the vectors, and the triangle's elements are broadcast: none of its zeros is ever multiplied. */
#include "core/divide.h"
#include "kernel/matmul/tile.h"

typedef enum { MULTIPLY, SOLVE, SOLVE_BY_DIVIDING } task;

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

/* Turns `rows`, which hold column j of B, into what the later columns need: B's or C's. */
INLINE void finish_column(task job, int vecs, const triangle_product *p, const strip *s, int64_t j,
                          const scalar *diagonal, vec *rows, column_sums sums) {
    factor signs = signs_of_product(false, p->conjugated);
    scaling alpha = scaling_by(p->alpha, false);
    bool scales = !IS_COMPLEX || *p->alpha != 1;
    if (job == MULTIPLY && !p->unit) add_multiple(vecs, rows, diagonal, sums);
    UNROLLED (v, vecs) {
        int64_t count = v == vecs - 1 ? s->last : VEC;
        vec result = sum_of(sums, v, signs);
        if (job == MULTIPLY) {
            /* clang would add -0 otherwise, which changes a zero when rounding down. */
            if (p->unit) result = v_in_register(result + rows[v]);
            if (scales) result = scaled(result, alpha);
        } else {
            result = scales ? add_scaled(rows[v], alpha, -result) : rows[v] - result;
            if (job == SOLVE_BY_DIVIDING)
                result = quotients(result, count, conjugate_if(p->conjugated, *diagonal));
            else if (!p->unit)
                result = multiply(result, factor_all(p->reciprocals + j, signs));
            rows[v] = result;
        }
        v_store_first(s->c + j * p->ldc + v * VEC, result, count);
    }
}

/* The columns from j on. Only the first tile may be narrow, and nothing comes before that. */
INLINE void do_tile(task job, int vecs, bool cut, const triangle_product *p, const strip *s,
                    int64_t j, int64_t width) {
    mask last = first_scalars(s->last);
    column_sums sums[TILE_COLUMNS];
    vec rows[TILE_VECS];
    clear_tile(vecs, TILE_COLUMNS, sums);
    const scalar *earlier = job == MULTIPLY ? s->b : s->c;
    const scalar *t = p->t + j * p->column_step;
    for (int64_t i = 0; i < j; i++) {
        load_rows(vecs, cut, last, earlier, rows);
        add_term(vecs, TILE_COLUMNS, rows, t, p->column_step, sums);
        earlier += job == MULTIPLY ? p->ldb : p->ldc;
        t += p->row_step;
    }
    UNROLLED (own, TILE_COLUMNS) {
        if (own >= width) break;
        load_rows(vecs, cut, last, s->b + (j + own) * p->ldb, rows);
        finish_column(job, vecs, p, s, j + own, t, rows, sums[own]);
        UNROLLED (later, TILE_COLUMNS)
            if (later > own && later < width)
                add_multiple(vecs, rows, t + (later - own) * p->column_step, sums[later]);
        t = in_register(t + p->row_step + p->column_step);
    }
}

/* A product goes from the last column back, so that it reads each one before replacing it. */
INLINE int64_t do_strip(task job, int vecs, bool cut, const triangle_product *p, int64_t i) {
    int64_t rows = cut ? min(p->rows - i, vecs * VEC) : vecs * VEC;
    strip s = {p->b + i, p->c + i, rows - (vecs - 1) * VEC};
    int64_t tiles = divide_up(p->order, TILE_COLUMNS);
    for (int64_t turn = 0; turn < tiles; turn++) {
        int64_t end = p->order - (job == MULTIPLY ? turn : tiles - 1 - turn) * TILE_COLUMNS;
        int64_t j = max(end - TILE_COLUMNS, 0);
        do_tile(job, vecs, cut, p, &s, j, end - j);
    }
    return rows;
}

INLINE void do_strips(task job, const triangle_product *block) {
    const triangle_product p = *block; /* a copy that no store can alias */
    for (int64_t i = 0; i < p.rows;) {
        if (job != SOLVE_BY_DIVIDING && p.rows - i >= TILE_ROWS)
            i += do_strip(job, TILE_VECS, false, &p, i);
        else if (job != SOLVE_BY_DIVIDING && p.rows - i > VEC)
            i += do_strip(job, 2, true, &p, i);
        else
            i += do_strip(job, 1, true, &p, i);
    }
}

void PER_ISA(multiply_by_triangle)(const triangle_product *p) { do_strips(MULTIPLY, p); }

void PER_ISA(solve_with_triangle)(const triangle_product *p) {
    if (p->unit || p->reciprocals)
        do_strips(SOLVE, p);
    else
        do_strips(SOLVE_BY_DIVIDING, p);
}
