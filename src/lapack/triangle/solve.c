/* Solves from the left: the choice of method, which follows from the sizes alone. */
#include "lapack/triangle/halves.h"
#include "lapack/triangle/strips.h"

INLINE bool goes_forwards(const triangle *t) { return t->lower != t->transposed; }

/* op(T) X = B is X^T op(T)^T = B^T. */
INLINE upper_triangle seen_from_right(const triangle *t) {
    stepped at = steps_of((dense){.base = (scalar *)t->base, .ld = t->ld}, !t->transposed);
    bool backwards = !goes_forwards(t);
    if (backwards)
        at = (stepped){element_of(at, t->order - 1, t->order - 1), -at.row_step, -at.column_step};
    return (upper_triangle){at, t->order, t->unit, t->conjugated, backwards, .reciprocals = NULL};
}

/* A strip must first be transposed, which a few sides do not repay. A complex term takes four
 * instructions singly, but only two in a strip. */
INLINE bool suits_singly(int64_t order, int64_t sides) {
    enum { MOST_ELEMENTS = BY_DOMAIN(ONE_SIDE_ORDER, 8), MOST_SIDES = 2 };
    return sides <= MOST_SIDES && order * sides * sides <= MOST_ELEMENTS;
}

INLINE bool suits_strips(int64_t order, int64_t sides) {
    if (sides == 1) return order <= ONE_SIDE_ORDER;
    return order <= (sides <= FEW_COLUMNS ? FEW_SIDES_ORDER : STRIP_ORDER);
}

NOT_INLINE void solve_by_strips(execution *e, const triangle *turns, int count, const dense *b) {
    upper_triangle upper[MOST_TURNS];
    scalar reciprocals[MOST_TURNS][STRIP_ORDER];
    for (int turn = 0; turn < count; turn++) {
        upper[turn] = seen_from_right(turns + turn);
        find_reciprocals(upper + turn, reciprocals[turn]);
    }
    solve_rows(e, &(row_solves){upper, count, steps_of(*b, true), b->columns});
}

static void solve_one_side(execution *e, const triangle *t, scalar *x) {
    int64_t beyond_diagonal = t->unit ? -1 : 0;
    matrix a = {.base = t->base,
                .step = t->ld,
                .below = t->lower ? t->order - 1 : beyond_diagonal,
                .above = t->lower ? beyond_diagonal : t->order - 1,
                .structure = TRIANGULAR,
                .lower = t->lower,
                .unit = t->unit,
                .transposed = t->transposed,
                .conjugated = t->conjugated};
    cpu_solve_vector(e, &(vector_solve){.n = t->order, .a = a, .x = {x, 1}});
}

/* trsm would do the same, but its choice of product follows the batch-invariant setting. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the triangle */
static void solve_few_sides(execution *e, const triangle *t, dense b) {
    if (t->order <= FEW_SIDES_ORDER) {
        solve_by_strips(e, t, 1, &b);
        return;
    }
    halves h = halves_of((dense){(scalar *)t->base, t->order, t->order, t->ld}, t->lower);
    triangle early = *t, late = *t;
    early.order = h.first.rows;
    late.base = h.last.base;
    late.order = h.last.rows;
    dense early_b = block(b, 0, 0, early.order, b.columns);
    dense late_b = block(b, early.order, 0, late.order, b.columns);
    if (!goes_forwards(t)) {
        SWAP(early, late);
        SWAP(early_b, late_b);
    }
    matrix between = as_input(h.between);
    between.transposed = t->transposed;
    between.conjugated = t->conjugated;

    solve_few_sides(e, &early, early_b);
    matmul product =
        product_into(late_b, early.order, &minus_one, between, as_input(early_b), &one);
    if (t->transposed)
        matmul_by_dots(e, &product);
    else
        matmul_by_chains(e, &product);
    solve_few_sides(e, &late, late_b);
}

NOT_INLINE void solve_large(execution *e, const triangle *t, const dense *b) {
    if (b->columns == 1) {
        solve_one_side(e, t, b->base);
    } else if (b->columns <= FEW_COLUMNS) {
        solve_few_sides(e, t, *b);
    } else {
        triangular_matmul system = applied_in_place(*t, false, &one, *b);
        cpu_solve_matrix(e, &system);
    }
}

void solve_in_turns(execution *e, const triangle *turns, int count, const dense *b) {
    assert(count <= MOST_TURNS && turns[0].order == b->rows && turns[count - 1].order == b->rows);
    if (b->rows == 0 || b->columns == 0) return;
    if (suits_singly(b->rows, b->columns)) {
        const cholesky_kernels *k = active_cholesky_kernels();
        for (int turn = 0; turn < count; turn++) {
            upper_triangle upper = seen_from_right(turns + turn);
            for (int64_t j = 0; j < b->columns; j++)
                k->solve_singly(&upper, b->base + j * b->ld, 1);
        }
    } else if (suits_strips(b->rows, b->columns)) {
        solve_by_strips(e, turns, count, b);
    } else {
        for (int turn = 0; turn < count; turn++) solve_large(e, turns + turn, b);
    }
}
