/* Level 1: routines that write vectors. */
#include "core/overlap.h"
#include "cpu/vector/vector.h"

/* A copy this long would evict itself from an L3 cache, so it need not fetch what it overwrites. */
enum { BEYOND_CACHES = (24 << 20) / SCALAR_BYTES };

INLINE int form_of(const vector_update *u) {
    if (u->y.inc != 1 || (u->x.inc != 1 && u->kind != FILL)) return STRIDED;
    if (distance_between(u->x.first, u->y.first) >= (uint64_t)u->n * SCALAR_BYTES)
        return CONTIGUOUS;
    bool reads_its_own = u->kind == COPY ? u->x.first < u->y.first : u->x.first != u->y.first;
    return reads_its_own && u->kind != FILL ? STRIDED : CONTIGUOUS;
}

typedef struct {
    const vector_update *u;
    update_kernel *kernel;
    int64_t task_length;
} update_plan;

static void update_task(UNUSED execution *e, const void *context, int task) {
    const update_plan *plan = context;
    const vector_update *u = plan->u;
    range elements = elements_of_task(u->n, plan->task_length, task);
    out_vector x = {u->x.inc ? u->x.first + elements.begin * u->x.inc : u->x.first, u->x.inc};
    out_vector y = {u->y.first + elements.begin * u->y.inc, u->y.inc};
    run_update_kernel(plan->kernel, u->kind, length_of(elements), x, y, u->alpha, u->beta);
}

INLINE out_vector turned_round(out_vector v, int64_t n) {
    return (out_vector){v.first - (n - 1), 1};
}

/* Returns false if one task will do as well. No cut changes a result here. */
static bool update_in_tasks(execution *e, update_plan plan) {
    static const int passes[UPDATE_KINDS] = {
        [FILL] = 1,  [COPY] = 2, [SCALE] = 2,  [SCALE_BY_REAL] = 2, [AXPY] = 3,
        [AXPBY] = 3, [SWAP] = 4, [ROTATE] = 4, [TRANSFORM] = 4};
    const vector_update *u = plan.u;
    int vectors = vectors_updated(u->kind);
    plan.task_length = task_length(u->n, vectors);
    job work =
        job_over(update_task, &plan, u->n, plan.task_length, vectors, passes[u->kind], form_of(u));
    if (!(work.sweep || tsri_threads_worth(e, work.nanoseconds) > 1) || !is_order_free(u))
        return false;
    if (u->kind == COPY && form_of(u) == CONTIGUOUS && u->n >= BEYOND_CACHES)
        plan.kernel = active_vector_kernels()->copy_past_caches;
    tsri_run(e, &work);
    return true;
}

tsr_status cpu_update_vectors(execution *e, const vector_update *u) {
    vector_update turned;
    if (u->x.inc == -1 && u->y.inc == -1 && is_order_free(u)) {
        turned = *u;
        turned.x = turned_round(u->x, u->n);
        turned.y = turned_round(u->y, u->n);
        u = &turned;
    }
    bool is_plain = u->kind <= COPY || u->kind == SWAP || (!IS_COMPLEX && u->kind < SWAP);
    update_kernel *kernel =
        kernels_for(u->n, vectors_updated(u->kind), is_plain)->update[form_of(u)][u->kind];
    if (u->n <= TASK_SCALARS / vectors_updated(u->kind) ||
        !update_in_tasks(e, (update_plan){.u = u, .kernel = kernel}))
        run_update_kernel(kernel, u->kind, u->n, u->x, u->y, u->alpha, u->beta);
    return TSR_SUCCESS;
}
