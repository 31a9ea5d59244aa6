/* One batch. Small products have a kernel of their own, and other members go as single calls. */
#include "cpu/batch/batch.h"

#include "kernel/batch/kernels.h"

KERNEL_FAMILY(batch_kernels)

static void small_loop(execution *e, const batch_plan *s, range members) {
    (void)e;
    const matmul *p = s->view;
    const batch_kernels *k = p->m < LINE ? narrower_batch_kernels() : active_batch_kernels();
    k->multiply_small(p, s->members, members);
}

static void run_task(execution *e, const void *context, int task) {
    const batch_plan *s = context;
    s->loop(e, s, even_part(s->shared, 1, s->tasks, task));
}

/* The members that do not fill a last round of the threads take turns on them all, if that is
 * sooner done than the round. */
tsr_status run_members(execution *e, batch_plan s, int64_t each) {
    enum { HANDOVER_NS = 2000, TASK_NS = 10000, MOST_TASKS = 4096 };
    int64_t count = s.members->count;
    int64_t nanoseconds = time_of_many(count, each);
    int threads = tsri_threads_worth(e, nanoseconds);
    int64_t left = count % threads;
    if (left * (each / tsri_threads_worth(e, each) + HANDOVER_NS) > each && count > 1) left = 0;

    s.shared = count - left;
    s.tasks = (int)min(round_up(clamp(nanoseconds / TASK_NS, 1, MOST_TASKS), threads), s.shared);
    bool sweep = s.loop != small_loop || s.shared >= 16 * s.tasks; /* it prefetches forwards */
    tsri_run(e, &(job){run_task, &s, s.tasks, nanoseconds, .sweep = sweep});
    if (left) s.loop(e, &s, (range){s.shared, count});
    return TSR_SUCCESS;
}

static void matvec_loop(execution *e, const batch_plan *s, range members) {
    const matvec *first = s->view;
    matvec p = *first;
    for (int64_t i = members.begin; i < members.end; i++) {
        p.a.base = member_of(first->a.base, &s->members->a, i);
        p.x.first = member_of(first->x.first, &s->members->b, i);
        p.y.first = member_of(first->y.first, &s->members->c, i);
        p.z.first = member_of(first->z.first, &s->members->c, i);
        cpu_matvec(e, &p);
    }
}

static void matmul_loop(execution *e, const batch_plan *s, range members) {
    const matmul *first = s->view;
    matmul p = *first;
    for (int64_t i = members.begin; i < members.end; i++) {
        p.a.base = member_of(first->a.base, &s->members->a, i);
        p.b.base = member_of(first->b.base, &s->members->b, i);
        p.c = member_of(first->c, &s->members->c, i);
        cpu_matmul(e, &p);
    }
}

/* Its A stays in the L1 cache, and the single call would sum it by chains too. */
INLINE bool is_small(execution *e, const matmul *p) {
    return max(max(p->m, p->n), p->k) <= LONGEST_SMALL &&
           round_up(p->m, LINE) * round_up(p->k, LINE) <= MOST_PACKED && p->k > 0 &&
           *p->alpha != 0 && !has_mirror(&p->a) && !has_mirror(&p->b) &&
           (sums_by_chains(p) || is_batch_invariant(e->handle));
}

static void solve_loop(execution *e, const batch_plan *s, range members) {
    const triangular_matmul *first = s->view;
    triangular_matmul p = *first;
    for (int64_t i = members.begin; i < members.end; i++) {
        p.a.base = member_of(first->a.base, &s->members->a, i);
        p.b = p.c = member_of(first->c, &s->members->c, i);
        cpu_solve_matrix(e, &p);
    }
}

enum { CALL_NS = 20 };

tsr_status cpu_matvec_batch(execution *e, const matvec *p, const batch *members) {
    int64_t each = time_of_product(min(p->m, diagonals_held(&p->a) + 1), 1, p->n);
    return run_members(e, (batch_plan){.loop = matvec_loop, p, members}, CALL_NS + each);
}

tsr_status cpu_matmul_batch(execution *e, const matmul *p, const batch *members) {
    bool small = members->count > 1 && is_small(e, p);
    return run_members(e, (batch_plan){.loop = small ? small_loop : matmul_loop, p, members},
                       (small ? 0 : CALL_NS) + time_of_product(p->m, p->n, p->k));
}

tsr_status cpu_solve_batch(execution *e, const triangular_matmul *p, const batch *members) {
    int64_t each = time_of_product(p->m, p->n, (p->from_right ? p->n : p->m) / 2 + 8);
    return run_members(e, (batch_plan){.loop = solve_loop, p, members}, CALL_NS + each);
}
