#include "lapack/batch/batch.h"
#include "cpu/batch/batch.h"

static void factor_each(execution *e, const void *view, const void *spreads, range members) {
    const factor_problem *p = view;
    const factor_members *all = spreads;
    factor_problem one = *p;
    for (int64_t i = members.begin; i < members.end; i++) {
        one.a = member_of(p->a, &all->a, i);
        one.b = member_of(p->b, &all->b, i);
        one.tau = member_of(p->tau, &all->tau, i);
        one.pivots = member_of(p->pivots, &all->pivots, i);
        failed_step failed = factor_member(e, &one);
        if (p->info) p->info[i] = (int32_t)failed;
    }
}

/* The work is shared out in whole groups. */
static void factor_in_lanes(execution *e, const void *view, const void *spreads, range groups) {
    const lanes_kernels *k = active_lanes_kernels();
    const factor_members *all = spreads;
    range left = {groups.begin * k->group_size, min(groups.end * k->group_size, all->count)};
    while (left.begin < left.end) {
        range declined = piece_at(k->factor_groups(view, all, left), k->group_size, left.end);
        factor_each(e, view, spreads, declined);
        left.begin = declined.end;
    }
}

static bool suits_lanes(const factor_problem *p, int64_t count, int group_size) {
    if (min(p->m, p->n) == 0 || max(p->m, p->n) > LANE_ORDER) return false;
    if (p->method == GELS && (p->transposed || p->m < p->n)) return false;
    /* A single call fills its vectors with sides, once it has so many. */
    bool has_many_sides = p->sides > 2 * LANE_ORDER;
    /* A group takes as long as a few single calls, however empty it is. */
    return !has_many_sides && 2 * count >= group_size;
}

tsr_status cpu_factor_batch(execution *e, const factor_problem *p, const factor_members *members) {
    /* A factorisation reaches about half the speed of a product. */
    int64_t member_ns =
        time_of_product(max(p->m, p->n), min(p->m, p->n) + p->sides, min(p->m, p->n));
    batch_work work = {factor_each, p, members, members->count, member_ns, .prefetches = false};
    int group_size = active_lanes_kernels()->group_size;
    if (suits_lanes(p, members->count, group_size)) {
        work.loop = factor_in_lanes;
        work.count = divide_up(members->count, group_size);
        work.member_ns = member_ns * group_size;
        work.prefetches = true;
    }
    return run_members(e, &work);
}
