/* Level 1: routines that turn vectors into a number. Each task has its own result, and these are
 * taken in task order, sums in double. */
#include "cpu/vector_short.h"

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

static total sum_in_tasks(tsr_handle h, const vector_reduction *r, sum_kernel *kernel) {
    total totals[MOST_VECTOR_TASKS];
    reduction_plan plan = {.r = r, .sum = kernel, .totals = totals};
    int tasks =
        run_over_vectors(h, reduce_task, &plan, r->n, r->kind < ABSOLUTE_SUM ? 2 : 1, form_of(r));
    total all = {0, 0};
    for (int task = 0; task < tasks; task++)
        all = (total){all.re + totals[task].re, all.im + totals[task].im};
    return all;
}

static winner search_in_tasks(tsr_handle h, const vector_reduction *r, search_kernel *kernel) {
    winner winners[MOST_VECTOR_TASKS];
    reduction_plan plan = {.r = r, .search = kernel, .winners = winners};
    int tasks = run_over_vectors(h, reduce_task, &plan, r->n, 1, form_of(r));
    winner best = {0, -1};
    for (int task = 0; task < tasks; task++)
        if (winners[task].key > best.key) best = winners[task];
    return best;
}

static total sum_of(tsr_handle h, const vector_reduction *r, term_kind terms) {
    if (r->n == 0) return (total){0, 0};
    sum_kernel *kernel = active_vector_kernels()->sum[form_of(r)][terms];
    return r->n > LONGEST_UNCUT ? sum_in_tasks(h, r, kernel) : kernel(r->n, r->x, r->y);
}

static int64_t index_by(tsr_handle h, const vector_reduction *r, key_kind keys) {
    if (r->n <= 1) return r->n - 1;
    search_kernel *kernel = active_vector_kernels()->search[form_of(r)][keys];
    return (r->n > LONGEST_UNCUT ? search_in_tasks(h, r, kernel) : kernel(r->n, r->x)).index;
}

tsr_status cpu_reduce_vectors(tsr_handle h, const vector_reduction *r) {
    if (r->kind >= LARGEST) {
        int64_t index = index_by(h, r, r->kind == LARGEST ? BY_SIZE : BY_SMALLNESS);
        if (r->n > 1 && is_tiny(r->x.first + index * r->x.inc))
            index = index_by(h, r, r->kind == LARGEST ? BY_TINY_SIZE : BY_TINY_SMALLNESS);
        *(int64_t *)r->result = index + 1;
        return TSR_SUCCESS;
    }
    total sum = sum_of(h, r, terms_of(r->kind));
    if (r->kind == DOT_WITH_START)
        *(real *)r->result = r->n ? (real)(sum.re + 0 + *r->start) : *r->start;
    else if (r->kind != NORM || is_in_range(sum))
        store_result(r->kind, sum, r->result);
    else if (sum.re < TINY_SUM)
        *(real *)r->result = (real)(sqrt(sum_of(h, r, GROWN_SQUARES).re) / GROW);
    else
        *(real *)r->result = (real)(sqrt(sum_of(h, r, SHRUNK_SQUARES).re) / SHRINK);
    return TSR_SUCCESS;
}
