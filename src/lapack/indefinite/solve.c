/* The solve for a few sides. It goes forwards through the steps with L and D, and then back with
 * L^T. Each column of L is fetched once in each direction, for all the sides. */
#include "lapack/indefinite/steps.h"

typedef struct {
    const indefinite *s;
    const indefinite_kernels *kernels;
    const vector_kernels *level_1;
    stepwise a, b;
    int64_t n, sides;
} sweep;

INLINE sides_step step_of_pivot(const sweep *f, pivot p) {
    range below = {end_of(p), f->n};
    return (sides_step){.order = p.order,
                        .rows = length_of(below),
                        .sides = f->sides,
                        .ldb = f->b.across,
                        .l = vectors_at(f->a, below, p.first),
                        .own = {at(f->b, p.first, 0), f->b.down},
                        .below = start_of(f->b, below, 0),
                        .conjugated = is_hermitian(f->s)};
}

/* A single side has nothing to share, and the kernels of level 1 take less setting up. */
INLINE void eliminate(const sweep *f, pivot p) {
    sides_step s = step_of_pivot(f, p);
    if (s.sides > 1) {
        f->kernels->eliminate_in_sides(&s);
        return;
    }
    for (int c = 0; c < p.order; c++) {
        scalar minus_x = -s.own.first[c * s.own.step];
        f->level_1->update[CONTIGUOUS][AXPY](s.rows, (out_vector){s.l.first + c * s.l.step, 1},
                                             (out_vector){s.below, 1}, &minus_x);
    }
}

INLINE void substitute(const sweep *f, pivot p) {
    sides_step s = step_of_pivot(f, p);
    if (s.sides > 1) {
        f->kernels->substitute_in_sides(&s);
        return;
    }
    sum_kernel *dot = f->level_1->sum[CONTIGUOUS][s.conjugated ? CONJUGATED_PRODUCTS : PRODUCTS];
    for (int c = 0; c < p.order; c++)
        s.own.first[c * s.own.step] -=
            dot(s.rows, (in_vector){s.l.first + c * s.l.step, 1}, (in_vector){s.below, 1});
}

static void go_forwards(const sweep *f) {
    for (int64_t k = 0; k < f->n;) {
        pivot p = pivot_from(f->s, k);
        pivot_inverse inverse;
        invert_pivot(f->s, f->a, p, true, &inverse);
        exchange_in(f->b, p, whole(f->sides));
        if (end_of(p) < f->n) eliminate(f, p);
        for (int64_t side = 0; side < f->sides; side++) {
            pivot_vectors x = {at(f->b, k, side), f->b.down};
            if (p.order == 1 && inverse.is_safe)
                *x.first = plain_product(*x.first, inverse.reciprocals[0]);
            else
                f->kernels->divide_by_pivot(&inverse, 1, &x, &x, NULL);
        }
        k = end_of(p);
    }
}

static void go_back(const sweep *f) {
    for (int64_t k = f->n; k > 0;) {
        pivot p = pivot_before(f->s, k);
        if (k < f->n) substitute(f, p);
        exchange_in(f->b, p, whole(f->sides));
        k = p.first;
    }
}

void indefinite_solve(execution *e, const indefinite *s, dense b) {
    if (b.rows == 0 || b.columns == 0) return;
    if (solves_by_panels(b.rows, b.columns)) {
        indefinite_solve_by_panels(e, s, b);
        return;
    }
    sweep f = {.s = s,
               .kernels = active_indefinite_kernels(),
               .level_1 = active_vector_kernels(),
               .a = stepwise_view(s, s->a),
               .b = stepwise_view(s, b),
               .n = b.rows,
               .sides = b.columns};
    go_forwards(&f);
    go_back(&f);
}
