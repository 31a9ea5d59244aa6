/* The batched operations. Small products have a kernel of their own. Any other member is a single
 * call, on a copy of the view that points at that member's operands. */
#include "cpu/batch/batch.h"

#include "kernel/batch/kernels.h"

KERNEL_FAMILY(batch_kernels)

/* What a member that goes as a single call spends before it comes to its arithmetic. */
enum { CALL_NS = 20 };

static void matvec_loop(execution *e, const void *view, const void *spreads, range members) {
    const matvec *first = view;
    const matvec_members *all = spreads;
    matvec p = *first;
    for (int64_t i = members.begin; i < members.end; i++) {
        p.a.base = member_of(first->a.base, &all->a, i);
        p.x.first = member_of(first->x.first, &all->x, i);
        p.y.first = member_of(first->y.first, &all->z, i);
        p.z.first = member_of(first->z.first, &all->z, i);
        cpu_matvec(e, &p);
    }
}

tsr_status cpu_matvec_batch(execution *e, const matvec *p, const matvec_members *members) {
    int64_t column_length = min(p->m, diagonals_held(&p->a) + 1);
    return run_members(
        e, &(batch_work){matvec_loop, p, members, members->count,
                         .member_ns = CALL_NS + time_of_product(column_length, 1, p->n)});
}

static void matmul_loop(execution *e, const void *view, const void *spreads, range members) {
    const matmul *first = view;
    const matmul_members *all = spreads;
    matmul p = *first;
    for (int64_t i = members.begin; i < members.end; i++) {
        p.a.base = member_of(first->a.base, &all->a, i);
        p.b.base = member_of(first->b.base, &all->b, i);
        p.c = member_of(first->c, &all->c, i);
        cpu_matmul(e, &p);
    }
}

/* Rows that would not fill a register of a whole line take the registers of half that width. */
static void small_loop(UNUSED execution *e, const void *view, const void *spreads, range members) {
    const matmul *p = view;
    const batch_kernels *kernels = p->m < LINE ? narrower_batch_kernels() : active_batch_kernels();
    kernels->multiply_small(p, spreads, members);
}

/* The small kernel needs an A that stays in the L1 cache. It sums by chains, so to give the bits of
 * the single call, it takes only what that would sum by chains too. */
INLINE bool suits_small_kernel(execution *e, const matmul *p) {
    bool fits = max(max(p->m, p->n), p->k) <= LONGEST_SMALL &&
                round_up(p->m, LINE) * round_up(p->k, LINE) <= MOST_PACKED;
    return fits && p->k > 0 && *p->alpha != 0 && !has_mirror(&p->a) && !has_mirror(&p->b) &&
           (sums_by_chains(p) || is_batch_invariant(e->handle));
}

tsr_status cpu_matmul_batch(execution *e, const matmul *p, const matmul_members *members) {
    int64_t product_ns = time_of_product(p->m, p->n, p->k);
    if (members->count > 1 && suits_small_kernel(e, p))
        return run_members(e, &(batch_work){small_loop, p, members, members->count,
                                            .member_ns = product_ns, .prefetches = true});
    return run_members(e, &(batch_work){matmul_loop, p, members, members->count,
                                        .member_ns = CALL_NS + product_ns});
}

static void solve_loop(execution *e, const void *view, const void *spreads, range members) {
    const triangular_matmul *first = view;
    const solve_members *all = spreads;
    triangular_matmul p = *first;
    for (int64_t i = members.begin; i < members.end; i++) {
        p.a.base = member_of(first->a.base, &all->a, i);
        p.c = member_of(first->c, &all->b, i);
        p.b = p.c;
        cpu_solve_matrix(e, &p);
    }
}

/* An element of the solution has half of the triangle's order in terms, on average. What else it
 * needs, such as its division, counts as a few more. */
tsr_status cpu_solve_batch(execution *e, const triangular_matmul *p, const solve_members *members) {
    enum { EXTRA_TERMS = 8 };
    int64_t order = p->from_right ? p->n : p->m;
    int64_t solve_ns = time_of_product(p->m, p->n, order / 2 + EXTRA_TERMS);
    return run_members(
        e, &(batch_work){solve_loop, p, members, members->count, .member_ns = CALL_NS + solve_ns});
}
