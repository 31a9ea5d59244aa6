/* Level 1: routines that turn vectors into a number. Each task has its own result, and these are
 * taken in task order, sums in double. */
#include "cpu/vector.h"

#include <math.h>

typedef struct {
    const vector_reduction *r;
    sum_kernel *sum;
    search_kernel *search;
    total *totals;
    winner *winners;
} reduction_plan;

INLINE int form_of(const vector_reduction *r) {
    return r->x.inc == 1 && r->y.inc == 1 ? CONTIGUOUS : STRIDED;
}

INLINE in_vector starting_at(in_vector v, int64_t i) {
    return (in_vector){v.first + i * v.inc, v.inc};
}

static void reduce_task(const void *context, int task) {
    const reduction_plan *plan = context;
    range elements = elements_of_task(plan->r->n, task);
    in_vector x = starting_at(plan->r->x, elements.begin);
    in_vector y = starting_at(plan->r->y, elements.begin);
    if (plan->sum) {
        plan->totals[task] = plan->sum(length_of(elements), x, y);
    } else {
        plan->winners[task] = plan->search(length_of(elements), x);
        plan->winners[task].index += elements.begin;
    }
}

static __attribute__((noinline)) total sum_in_tasks(tsr_handle h, const vector_reduction *r,
                                                    sum_kernel *kernel) {
    total totals[MOST_VECTOR_TASKS];
    reduction_plan plan = {.r = r, .sum = kernel, .totals = totals};
    int tasks =
        run_over_vectors(h, reduce_task, &plan, r->n, r->kind < ABSOLUTE_SUM ? 2 : 1, form_of(r));
    total all = {0, 0};
    for (int task = 0; task < tasks; task++)
        all = (total){all.re + totals[task].re, all.im + totals[task].im};
    return all;
}

static __attribute__((noinline)) winner search_in_tasks(tsr_handle h, const vector_reduction *r,
                                                        search_kernel *kernel) {
    winner winners[MOST_VECTOR_TASKS];
    reduction_plan plan = {.r = r, .search = kernel, .winners = winners};
    int tasks = run_over_vectors(h, reduce_task, &plan, r->n, 1, form_of(r));
    winner best = {0, -1};
    for (int task = 0; task < tasks; task++)
        if (winners[task].key > best.key) best = winners[task];
    return best;
}

INLINE total sum_of(tsr_handle h, const vector_reduction *r, term_kind terms) {
    sum_kernel *kernel = active_vector_kernels()->sum[form_of(r)][terms];
    return r->n > LONGEST_UNCUT ? sum_in_tasks(h, r, kernel) : kernel(r->n, r->x, r->y);
}

INLINE winner winner_of(tsr_handle h, const vector_reduction *r, key_kind keys) {
    search_kernel *kernel = active_vector_kernels()->search[form_of(r)][keys];
    return r->n > LONGEST_UNCUT ? search_in_tasks(h, r, kernel) : kernel(r->n, r->x);
}

/* A second pass scales by a power of two, if the first met the end of the range. */
INLINE real norm_of(tsr_handle h, const vector_reduction *r) {
    double squares = sum_of(h, r, CAPPED_SQUARES).re;
    if (squares >= HUGE_PART * HUGE_PART)
        return (real)(sqrt(sum_of(h, r, SHRUNK_SQUARES).re) / SHRINK);
    if (squares < TINY_SUM) return (real)(sqrt(sum_of(h, r, GROWN_SQUARES).re) / GROW);
    return (real)sqrt(squares);
}

INLINE int64_t place_of(tsr_handle h, const vector_reduction *r) {
    if (r->n <= 1) return r->n;
    int64_t index = winner_of(h, r, r->kind == LARGEST ? BY_SIZE : BY_SMALLNESS).index;
    const real *parts = (const real *)(r->x.first + index * r->x.inc);
    if (IS_COMPLEX && isless(fabs(parts[0]), TINY_SUM) && isless(fabs(parts[1]), TINY_SUM))
        index = winner_of(h, r, r->kind == LARGEST ? BY_TINY_SIZE : BY_TINY_SMALLNESS).index;
    return index + 1;
}

/* Adding +0 hides whether a spare lane added one. */
INLINE void store_dot(total sum, real *result) {
    result[0] = (real)sum.re + 0;
    if (IS_COMPLEX) result[1] = (real)sum.im + 0;
}

tsr_status cpu_reduce_vectors(tsr_handle h, const vector_reduction *r) {
    if (r->kind <= DOT_CONJUGATED)
        store_dot(sum_of(h, r, r->kind == DOT || !IS_COMPLEX ? PRODUCTS : CONJUGATED_PRODUCTS),
                  r->result);
    else if (r->kind >= LARGEST)
        *(int64_t *)r->result = place_of(h, r);
    else if (r->kind == NORM)
        *(real *)r->result = norm_of(h, r);
    else if (r->kind == ABSOLUTE_SUM)
        *(real *)r->result = (real)sum_of(h, r, MAGNITUDES).re;
    else if (r->kind == DOT_IN_DOUBLE)
        *(double *)r->result = sum_of(h, r, WIDENED_PRODUCTS).re + 0;
    else
        *(real *)r->result =
            r->n ? (real)(sum_of(h, r, WIDENED_PRODUCTS).re + 0 + *r->start) : *r->start;
    return TSR_SUCCESS;
}
