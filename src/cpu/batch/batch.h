/* Batches: members are the tasks, unless they are few and large. */
#pragma once

#include "cpu/cpu.h"

/* In a single call of gemm, but for batch invariance. */
bool sums_by_chains(const matmul *p) PER_TYPE(sums_by_chains);

typedef struct batch_plan batch_plan;
typedef void member_loop(execution *e, const batch_plan *s, range members);

struct batch_plan {
    member_loop *loop;
    const void *view;
    const batch *members;
    int64_t shared; /* the members that go to tasks */
    int tasks;
};

/* The caller sets the first three. `each` is a member's time. */
tsr_status run_members(execution *e, batch_plan s, int64_t each) PER_TYPE(run_members);

/* Short of overflow even when many are added up, and long enough for every thread. */
INLINE int64_t time_of_many(int64_t count, int64_t each) {
    enum { LONGEST = 1 << 30 };
    return min(min(count, LONGEST) * min(each, LONGEST), LONGEST);
}

/* A batch's operands rarely lie in the nearest caches. */
INLINE int64_t time_of_product(int64_t m, int64_t n, int64_t k) {
    enum { LONGEST_SIDE = 1 << 20 };
    m = min(m, LONGEST_SIDE), n = min(n, LONGEST_SIDE), k = min(k, LONGEST_SIDE);
    return 1 + time_to_multiply(m, n, k) + time_to_read(m * k + k * n + m * n);
}
