/* Batches on the CPU. The members are shared out as tasks, unless they are few and large. */
#pragma once

#include "cpu/cpu.h"

/* Whether a single call of gemm would sum by chains, even without batch-invariant mode. */
bool sums_by_chains(const matmul *p) PER_TYPE(sums_by_chains);

/* Does some members of a batch, one after another. It knows the types of the view and spreads. */
typedef void member_loop(execution *e, const void *view, const void *spreads, range members);

typedef struct {
    member_loop *loop;
    const void *view, *spreads;
    int64_t count;
    int64_t member_ns; /* a rough time for one member on one core */
    bool prefetches;   /* the loop fetches ahead, into the members that follow its own */
} batch_work;

tsr_status run_members(execution *e, const batch_work *work) PER_TYPE(run_members);

/* The time of many members. The cap is long enough for every thread to join, and keeps the product
 * and a sum of many such products from overflowing. */
INLINE int64_t time_of_many(int64_t count, int64_t member_ns) {
    enum { LONGEST_NS = 1 << 30 };
    return min(min(count, LONGEST_NS) * min(member_ns, LONGEST_NS), LONGEST_NS);
}

/* The time of one product. It counts the reading too, since a batch's operands rarely lie in the
 * nearest caches. The cap on the sides keeps their products from overflowing. */
INLINE int64_t time_of_product(int64_t m, int64_t n, int64_t k) {
    enum { LONGEST_SIDE = 1 << 20 };
    m = min(m, LONGEST_SIDE);
    n = min(n, LONGEST_SIDE);
    k = min(k, LONGEST_SIDE);
    return 1 + time_to_multiply(m, n, k) + time_to_read(m * k + k * n + m * n);
}
