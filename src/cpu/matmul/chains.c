/* Products by chains: the choice of who does which sums, and the shortest way for a brief call. */
#include "cpu/matmul/matmul.h"

/* Half of the L1 cache. */
enum { STRIP_ON_STACK = SMALLEST_L1_BYTES / 2 / SCALAR_BYTES };

/* One block of terms, with B used where it lies and A's columns `a_step` apart. */
INLINE void multiply_at_once(const matmul *p, const scalar *a, int64_t a_step) {
    const matmul_kernels *k = active_matmul_kernels();
    block_product product = {.rows = p->m,
                             .columns = p->n,
                             .depth = p->k,
                             .a = a,
                             .a_strip_step = k->strip_rows,
                             .a_step = a_step,
                             .b = p->b.base,
                             .b_step = row_step_of(&p->b),
                             .ldb = column_step_of(&p->b),
                             .to = {p->c, p->ldc, p->alpha, p->beta},
                             .a_conjugated = p->a.conjugated,
                             .b_conjugated = p->b.conjugated};
    if (p->c_structure == GENERAL)
        k->multiply_block(&product);
    else
        multiply_half_block(&product, diagonals_of_c(p), p->c_structure);
}

NOT_INLINE void pack_and_multiply(const matmul *p, int64_t height) {
    _Alignas(CACHE_LINE_BYTES) scalar strip[STRIP_ON_STACK];
    matrix plain = p->a;
    plain.conjugated = false; /* The kernel conjugates. */
    active_matmul_kernels()->pack(&plain, whole(p->m), whole(p->k), &ONE_STRIP(strip, height));
    multiply_at_once(p, strip, height);
}

/* multiply_part does the same, but takes as long to set up as the smallest products take. */
INLINE void multiply_briefly(execution *e, const matmul *p) {
    bool is_one_block = p->k <= DEPTH && p->b.structure == GENERAL && !p->adds_mirror;
    bool a_has_columns = p->a.structure == GENERAL && (!p->a.transposed || p->m == 1);
    int64_t height = round_up(p->m, LINE);
    if (is_one_block && a_has_columns)
        multiply_at_once(p, p->a.base, column_step_of(&p->a));
    else if (is_one_block && height * p->k <= STRIP_ON_STACK &&
             height <= active_matmul_kernels()->strip_rows)
        pack_and_multiply(p, height);
    else
        multiply_part(e, p, whole(p->m), whole(p->n), whole(p->k));
}

NOT_INLINE void multiply_at_length(execution *e, const matmul *p, int64_t nanoseconds) {
    int threads = tsri_threads_worth(e, nanoseconds);
    if (threads == 1) {
        if (!multiply_streaming(e, p, whole(p->m), whole(p->n)))
            multiply_part(e, p, whole(p->m), whole(p->n), whole(p->k));
        return;
    }
    if (multiply_deep(e, p, BY_CHAINS, threads) || multiply_in_stages(e, p, threads)) return;
    multiply_on_grid(e, p, threads, nanoseconds);
}

void matmul_by_chains(execution *e, const matmul *p) {
    assert(p->m > 0 && p->n > 0 && p->k > 0);
    assert(!p->adds_mirror || (!IS_COMPLEX && 2 * p->k <= DEPTH));
    int64_t nanoseconds = time_of_chains(p, p->m, p->n, p->k);
    if (nanoseconds < BRIEF_NS)
        multiply_briefly(e, p);
    else
        multiply_at_length(e, p, nanoseconds);
}
