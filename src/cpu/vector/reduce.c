/* Level 1: the routines that turn vectors into a number. Each task has a result of its own, and the
 * caller takes these in the order of the tasks, so it does not matter which thread ran which. */
#include "cpu/vector/tasks.h"

/* The tasks' sums are added in double. */
typedef BY_DOMAIN(double, double _Complex) wide_scalar;

/* One pass over the vectors. `kind` and `results` are of the sort that the task function wants. */
typedef struct {
    const vector_reduction *reduction;
    vector_cut cut;
    union {
        term_kind terms;
        squares_kind squares;
        key_kind keys;
    } kind;
    void *results; /* one for each task: a wide_scalar, a compensated or a winner */
} reduction_pass;

INLINE vector_form form_of(const vector_reduction *r) {
    return r->x.inc == 1 && r->y.inc == 1 ? CONTIGUOUS : STRIDED;
}

INLINE const vector_kernels *kernels_of(const vector_reduction *r) {
    return vector_kernels_for(r->n, vectors_reduced(r->kind), false);
}

INLINE in_vector starting_at(in_vector v, int64_t i) {
    return (in_vector){v.first + i * v.inc, v.inc};
}

/* Cuts the pass into tasks and runs them. Returns how many results there are. */
INLINE int run_pass(execution *e, task_function *task, reduction_pass *pass) {
    const vector_reduction *r = pass->reduction;
    assert(r->n >= 1);
    int vectors = vectors_reduced(r->kind);
    pass->cut = cut_vectors(r->n, vectors);
    if (pass->cut.task_length == r->n) {
        task(e, pass, 0);
        return 1;
    }
    int tasks = tasks_in(pass->cut);
    assert(tasks <= MOST_VECTOR_TASKS);
    tsri_run(e, &(job){.run = task,
                       .shared = pass,
                       .tasks = tasks,
                       .nanoseconds = vectors * time_of_pass(r->n, form_of(r)),
                       .sweep = is_worth_sweeping(r->n, vectors)});
    return tasks;
}

/* ---- dot and asum ---- */

static void sum_task(UNUSED execution *e, const void *shared, int task) {
    const reduction_pass *pass = shared;
    const vector_reduction *r = pass->reduction;
    const vector_kernels *kernels = kernels_of(r);
    range elements = elements_of_task(pass->cut, task);
    int64_t n = length_of(elements);
    in_vector x = starting_at(r->x, elements.begin);
    in_vector y = starting_at(r->y, elements.begin);
    wide_scalar *sums = pass->results;
    if (pass->kind.terms == WIDENED_PRODUCTS)
        sums[task] = kernels->wide_sum[form_of(r)](n, x, y);
    else
        sums[task] = kernels->sum[form_of(r)][pass->kind.terms](n, x, y);
}

static wide_scalar sum_of_terms(execution *e, const vector_reduction *r, term_kind terms) {
    if (r->n == 0) return 0;
    wide_scalar sums[MOST_VECTOR_TASKS];
    reduction_pass pass = {.reduction = r, .kind.terms = terms, .results = sums};
    int tasks = run_pass(e, sum_task, &pass);
    wide_scalar total = sums[0];
    for (int task = 1; task < tasks; task++) total += sums[task];
    return total;
}

/* sdsdot. With nothing to add, even a start of -0 is returned as it is. */
static real dot_with_start(execution *e, const vector_reduction *r) {
    if (r->n == 0) return *r->start;
    return (real)((double)sum_of_terms(e, r, WIDENED_PRODUCTS) + *r->start);
}

/* ---- nrm2 ---- */

static void squares_task(UNUSED execution *e, const void *shared, int task) {
    const reduction_pass *pass = shared;
    const vector_reduction *r = pass->reduction;
    squares_kernel *kernel = kernels_of(r)->squares[form_of(r)][pass->kind.squares];
    range elements = elements_of_task(pass->cut, task);
    int64_t n = length_of(elements);
    in_vector x = starting_at(r->x, elements.begin);
    compensated total = kernel(min(n, NRM2_MOST_ELEMENTS), x);
    for (int64_t i = NRM2_MOST_ELEMENTS; i < n; i += NRM2_MOST_ELEMENTS)
        total = add_compensated(total, kernel(min(n - i, NRM2_MOST_ELEMENTS), starting_at(x, i)));
    compensated *squares = pass->results;
    squares[task] = total;
}

static double sum_of_squares(execution *e, const void *reduction, squares_kind kind) {
    const vector_reduction *r = reduction;
    if (r->n == 0) return 0;
    compensated squares[MOST_VECTOR_TASKS];
    reduction_pass pass = {.reduction = r, .kind.squares = kind, .results = squares};
    int tasks = run_pass(e, squares_task, &pass);
    compensated total = squares[0];
    for (int task = 1; task < tasks; task++) total = add_compensated(total, squares[task]);
    return total_of_squares(total);
}

/* ---- iamax and iamin ---- */

static void search_task(UNUSED execution *e, const void *shared, int task) {
    const reduction_pass *pass = shared;
    const vector_reduction *r = pass->reduction;
    search_kernel *kernel = kernels_of(r)->search[form_of(r)][pass->kind.keys];
    range elements = elements_of_task(pass->cut, task);
    winner best = kernel(length_of(elements), starting_at(r->x, elements.begin));
    best.index += elements.begin;
    winner *winners = pass->results;
    winners[task] = best;
}

/* The index, from 0, of the first element with the highest key. */
static int64_t index_by(execution *e, const vector_reduction *r, key_kind keys) {
    winner winners[MOST_VECTOR_TASKS];
    reduction_pass pass = {.reduction = r, .kind.keys = keys, .results = winners};
    int tasks = run_pass(e, search_task, &pass);
    winner best = winners[0];
    for (int task = 1; task < tasks; task++)
        if (winners[task].key > best.key) best = winners[task];
    return best.index;
}

/* The place counts from 1, and is 0 in an empty vector. */
static int64_t place_of_winner(execution *e, const vector_reduction *r) {
    if (r->n <= 1) return r->n;
    int64_t index = index_by(e, r, r->kind == LARGEST ? BY_SIZE : BY_SMALLNESS);
    if (is_tiny_winner(r->x.first + index * r->x.inc))
        index = index_by(e, r, r->kind == LARGEST ? BY_TINY_SIZE : BY_TINY_SMALLNESS);
    return index + 1;
}

tsr_status cpu_reduce_vectors(execution *e, const vector_reduction *r) {
    switch (r->kind) {
    case DOT:
    case DOT_CONJUGATED:
        *(scalar *)r->result = (scalar)sum_of_terms(e, r, products_for(r->kind));
        break;
    case DOT_IN_DOUBLE: *(double *)r->result = (double)sum_of_terms(e, r, WIDENED_PRODUCTS); break;
    case DOT_WITH_START: *(real *)r->result = dot_with_start(e, r); break;
    case ABSOLUTE_SUM: *(real *)r->result = (real)sum_of_terms(e, r, MAGNITUDES); break;
    case NORM: *(real *)r->result = (real)norm_from(sum_of_squares, e, r); break;
    case LARGEST:
    case SMALLEST: *(int64_t *)r->result = place_of_winner(e, r); break;
    }
    return TSR_SUCCESS;
}
