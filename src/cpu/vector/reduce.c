/* Level 1: routines that turn vectors into a number. Each task has its own result, and these are
 * taken in task order, sums in double. */
#include "cpu/vector/vector.h"

typedef BY_DOMAIN(double, double _Complex) wide_scalar;

typedef struct {
    const vector_reduction *r;
    int kind;          /* of term, square or key */
    wide_scalar *sums; /* one of these three takes the tasks' results */
    compensated *squares;
    winner *winners;
    int64_t task_length;
} reduction_plan;

INLINE int form_of(const vector_reduction *r) {
    return r->x.inc == 1 && r->y.inc == 1 ? CONTIGUOUS : STRIDED;
}

INLINE in_vector starting_at(in_vector v, int64_t i) {
    return (in_vector){v.first + i * v.inc, v.inc};
}

static compensated sum_squares(squares_kernel *kernel, int64_t n, in_vector x) {
    compensated total = kernel(min(n, MOST_SQUARED), x);
    for (int64_t i = MOST_SQUARED; i < n; i += MOST_SQUARED)
        total = add_compensated(total, kernel(min(n - i, MOST_SQUARED), starting_at(x, i)));
    return total;
}

static void reduce_task(UNUSED execution *e, const void *context, int task) {
    const reduction_plan *plan = context;
    const vector_kernels *kernels = kernels_for(plan->r->n, vectors_reduced(plan->r->kind), false);
    range elements = elements_of_task(plan->r->n, plan->task_length, task);
    int64_t n = length_of(elements);
    int form = form_of(plan->r);
    in_vector x = starting_at(plan->r->x, elements.begin);
    in_vector y = starting_at(plan->r->y, elements.begin);
    if (plan->winners) {
        plan->winners[task] = kernels->search[form][plan->kind](n, x);
        plan->winners[task].index += elements.begin;
    } else if (plan->squares) {
        plan->squares[task] = sum_squares(kernels->squares[form][plan->kind], n, x);
    } else if (plan->kind == WIDENED_PRODUCTS) {
        plan->sums[task] = kernels->wide_sum[form](n, x, y);
    } else {
        plan->sums[task] = kernels->sum[form][plan->kind](n, x, y);
    }
}

/* Returns the number of tasks. */
INLINE int run_plan(execution *e, reduction_plan plan) {
    int vectors = vectors_reduced(plan.r->kind);
    plan.task_length = task_length(plan.r->n, vectors);
    if (plan.task_length == plan.r->n) {
        reduce_task(e, &plan, 0);
        return 1;
    }
    job work = job_over(reduce_task, &plan, plan.r->n, plan.task_length, vectors, vectors,
                        form_of(plan.r));
    tsri_run(e, &work);
    return work.tasks;
}

static wide_scalar sum_of(execution *e, const vector_reduction *r, term_kind terms) {
    if (r->n == 0) return 0;
    wide_scalar sums[MOST_VECTOR_TASKS];
    int tasks = run_plan(e, (reduction_plan){.r = r, .kind = terms, .sums = sums});
    for (int task = 1; task < tasks; task++) sums[0] += sums[task];
    return sums[0];
}

static int64_t index_by(execution *e, const vector_reduction *r, key_kind keys) {
    winner winners[MOST_VECTOR_TASKS];
    int tasks = run_plan(e, (reduction_plan){.r = r, .kind = keys, .winners = winners});
    winner best = winners[0];
    for (int task = 1; task < tasks; task++)
        if (winners[task].key > best.key) best = winners[task];
    return best.index;
}

static int64_t place_of(execution *e, const vector_reduction *r) {
    if (r->n <= 1) return r->n;
    int64_t index = index_by(e, r, r->kind == LARGEST ? BY_SIZE : BY_SMALLNESS);
    if (is_tiny(r->x.first + index * r->x.inc))
        index = index_by(e, r, r->kind == LARGEST ? BY_TINY_SIZE : BY_TINY_SMALLNESS);
    return index + 1;
}

static double squares_of(execution *e, const void *reduction, square_kind kind) {
    const vector_reduction *r = reduction;
    if (r->n == 0) return 0;
    compensated squares[MOST_VECTOR_TASKS];
    int tasks = run_plan(e, (reduction_plan){.r = r, .kind = kind, .squares = squares});
    for (int task = 1; task < tasks; task++)
        squares[0] = add_compensated(squares[0], squares[task]);
    return total_of_squares(squares[0]);
}

tsr_status cpu_reduce_vectors(execution *e, const vector_reduction *r) {
    real *result = r->result;
    if (r->kind >= LARGEST) {
        *(int64_t *)r->result = place_of(e, r);
    } else if (r->kind == NORM) {
        *result = (real)norm_from(squares_of, e, r);
    } else if (r->kind == ABSOLUTE_SUM) {
        *result = (real)sum_of(e, r, MAGNITUDES);
    } else if (r->kind == DOT_IN_DOUBLE) {
        *(double *)r->result = (double)sum_of(e, r, WIDENED_PRODUCTS);
    } else if (r->kind == DOT_WITH_START) {
        *result = r->n ? (real)((double)sum_of(e, r, WIDENED_PRODUCTS) + *r->start) : *r->start;
    } else {
        *(scalar *)r->result = (scalar)sum_of(e, r, terms_of(r->kind));
    }
    return TSR_SUCCESS;
}
