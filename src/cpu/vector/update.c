/* Level 1: the routines that write vectors. The result is that of one element after another, so a
 * call is cut into tasks only if no element depends on another. Then no cut changes a bit. */
#include "core/overlap.h"
#include "cpu/vector/tasks.h"

/* The contiguous kernels load several elements before they store any. So they cannot serve where x
 * and y overlap in such a way that an element must see an earlier one's result. */
INLINE vector_form form_of(const vector_update *u) {
    if (u->y.inc != 1) return STRIDED;
    if (u->kind == FILL) return CONTIGUOUS;
    if (u->x.inc != 1) return STRIDED;
    if (distance_between(u->x.first, u->y.first) >= (uint64_t)u->n * SCALAR_BYTES)
        return CONTIGUOUS;
    bool reads_results = u->kind == COPY ? u->x.first < u->y.first : u->x.first != u->y.first;
    return reads_results ? STRIDED : CONTIGUOUS;
}

/* Whether loads and stores set the pace, and not arithmetic. */
INLINE bool is_plain_update(update_kind kind) {
    if (has_matrix(kind)) return false;
    return !IS_COMPLEX || kind == FILL || kind == COPY || kind == SWAP;
}

/* The vectors that are read, plus those that are written. */
INLINE int passes_of(update_kind kind) {
    if (stores_to_x(kind)) return 4;
    if (kind == AXPY || kind == AXPBY) return 3;
    return kind == FILL ? 1 : 2;
}

/* Such a copy would evict its own stores from L3, so it need not fetch what it overwrites. */
INLINE bool is_copy_beyond_caches(const vector_update *u) {
    return u->kind == COPY && form_of(u) == CONTIGUOUS &&
           u->n >= machine()->operands.beyond_l3 / SCALAR_BYTES;
}

typedef struct {
    const vector_update *update;
    update_kernel *kernel;
    vector_cut cut;
} update_job;

static void update_task(UNUSED execution *e, const void *shared, int task) {
    const update_job *work = shared;
    const vector_update *u = work->update;
    range elements = elements_of_task(work->cut, task);
    out_vector x = u->x;
    out_vector y = u->y;
    if (x.inc != 0) x.first += elements.begin * x.inc; /* A fill's x may be null. */
    y.first += elements.begin * y.inc;
    run_update_kernel(work->kernel, u->kind, length_of(elements), x, y, u->alpha, u->beta);
}

/* Returns false, having done nothing, if one call of the kernel is as good or is necessary. */
static bool update_in_tasks(execution *e, const vector_update *u, update_kernel *kernel) {
    int vectors = vectors_updated(u->kind);
    int64_t nanoseconds = passes_of(u->kind) * time_of_pass(u->n, form_of(u));
    bool sweep = is_worth_sweeping(u->n, vectors);
    if (!sweep && tsri_threads_worth(e, nanoseconds) <= 1) return false;
    if (!is_order_free(u)) return false;

    if (is_copy_beyond_caches(u)) kernel = active_vector_kernels()->copy_past_caches;
    update_job work = {.update = u, .kernel = kernel, .cut = cut_vectors(u->n, vectors)};
    tsri_run(e, &(job){.run = update_task,
                       .shared = &work,
                       .tasks = tasks_in(work.cut),
                       .nanoseconds = nanoseconds,
                       .sweep = sweep});
    return true;
}

/* The elements of a vector with an increment of -1, in the order of their addresses. */
INLINE out_vector reversed(out_vector v, int64_t n) { return (out_vector){v.first - (n - 1), 1}; }

tsr_status cpu_update_vectors(execution *e, const vector_update *u) {
    assert(u->n >= 1);
    vector_update forwards;
    if (u->x.inc == -1 && u->y.inc == -1 && is_order_free(u)) {
        forwards = *u;
        forwards.x = reversed(u->x, u->n);
        forwards.y = reversed(u->y, u->n);
        u = &forwards;
    }
    int vectors = vectors_updated(u->kind);
    const vector_kernels *kernels = vector_kernels_for(u->n, vectors, is_plain_update(u->kind));
    update_kernel *kernel = kernels->update[form_of(u)][u->kind];
    if (u->n > TASK_SCALARS / vectors && update_in_tasks(e, u, kernel)) return TSR_SUCCESS;
    run_update_kernel(kernel, u->kind, u->n, u->x, u->y, u->alpha, u->beta);
    return TSR_SUCCESS;
}
