/* Cuts a run of members into groups, and tells each where the next one lies. */
#include "kernel/lanes/group.h"

static bool (*const routines[])(group *g) = {
    [GETRF] = PER_ISA(getrf_group), [GETRS] = PER_ISA(getrs_group), [GETRI] = PER_ISA(getri_group),
    [POTRF] = PER_ISA(potrf_group), [POTRS] = PER_ISA(potrs_group), [GEQRF] = PER_ISA(geqrf_group),
    [GELS] = PER_ISA(gels_group)};

/* The places of the members from `first` on. An operand that the routine lacks keeps its nulls. */
INLINE void find_places(const void *viewed, const spread *s, int64_t first, int64_t end,
                        places *found) {
    if (!viewed && !s->list) return;
    if (!s->list && first + LANES <= end) {
        char *member = member_of(viewed, s, first);
        int64_t stride = s->stride;
        UNROLLED (lane, LANES) found->of_lane[lane] = member + lane * stride;
        return;
    }
    for (int lane = 0; lane < LANES; lane++)
        found->of_lane[lane] = member_of(viewed, s, min(first + lane, end - 1));
}

/* A factorisation has a step for each column. A solve has one for each row of either triangle, and
 * goes through them again for further sides. */
INLINE int64_t steps_of(const factor_problem *p) {
    bool solves = p->method == GETRS || p->method == GETRI || p->method == POTRS;
    return solves ? 2 * p->n * divide_up(p->sides, ABREAST) : min(p->m, p->n);
}

int64_t PER_ISA(factor_groups)(const factor_problem *p, const factor_members *all, range members) {
    int64_t lane_bytes = LANES * p->m * SCALAR_BYTES;
    int64_t a_share = lane_bytes * p->n / steps_of(p);
    int64_t b_share = lane_bytes * p->sides / steps_of(p);
    group g = {.problem = p};
    for (int64_t i = members.begin; i < members.end; i += LANES) {
        find_places(p->a, &all->a, i, members.end, &g.a);
        find_places(p->b, &all->b, i, members.end, &g.b);
        find_places(p->tau, &all->tau, i, members.end, &g.tau);
        find_places(p->pivots, &all->pivots, i, members.end, &g.pivots);
        /* Most batches, listed ones too, lie in one array. Any other's prefetches are wasted. */
        g.next = (next_group){0};
        if (i + 2 * LANES <= all->count)
            g.next = (next_group){{member_of(p->a, &all->a, i + LANES), a_share},
                                  {member_of(p->b, &all->b, i + LANES), b_share}};
        memset(g.info, 0, sizeof g.info);
        if (!routines[p->method](&g)) return i;

        if (p->info && i + LANES <= members.end)
            memcpy(p->info + i, g.info, sizeof g.info);
        else if (p->info)
            memcpy(p->info + i, g.info, (members.end - i) * sizeof *g.info);
    }
    return members.end;
}
