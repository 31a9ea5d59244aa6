/* Triangular solves with one vector: the choice of kernel, and whether to share the work. */
#include "cpu/solve/solve.h"

/* In a band of fewer blocks, too much of each step lies near the diagonal, with one thread. */
enum { FEWEST_BLOCKS_TO_SHARE = 5 };

/* Each step is a job, which reads one column of blocks. */
INLINE bool is_worth_sharing(execution *e, const vector_solve *p) {
    int64_t k = bandwidth(&p->a);
    return k >= FEWEST_BLOCKS_TO_SHARE * BLOCK_ORDER &&
           tsri_threads_worth(e, time_to_read(k * BLOCK_ORDER)) > 1;
}

INLINE void solve_contiguous(execution *e, const vector_solve *p, scalar *x) {
    range all = {0, squares_in(p->n)};
    if (is_worth_sharing(e, p))
        solve_in_steps(e, p, x);
    else
        active_solve_kernels()->solve_squares(&p->a, p->n, x,
                                              &(solve_part){.rows = all, .columns = all});
}

NOT_INLINE void solve_strided(execution *e, const vector_solve *p) {
    _Alignas(CACHE_LINE_BYTES) scalar on_stack[CHUNK];
    scalar *x = p->n <= CHUNK ? on_stack : take_scratch(e, p->n * sizeof *x);
    if (!x) {
        solve_in_windows(p);
        return;
    }
    gather((in_vector){p->x.first, p->x.inc}, (range){0, p->n}, x);
    solve_contiguous(e, p, x);
    scatter(x, (range){0, p->n}, p->x);
    if (x != on_stack) release_scratch(e, x);
}

tsr_status cpu_solve_vector(execution *e, const vector_solve *p) {
    assert(p->n > 0 && p->x.inc != 0 && p->a.structure == TRIANGULAR);
    if (is_narrow_band(&p->a, p->n))
        active_solve_kernels()->solve_narrow(p);
    else if (p->x.inc == 1)
        solve_contiguous(e, p, p->x.first);
    else
        solve_strided(e, p);
    return TSR_SUCCESS;
}
