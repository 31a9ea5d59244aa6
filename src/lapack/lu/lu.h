/* LU with partial pivoting, and what uses its factors. bits.h has the order of the sums.
 *
 *     factor.c     getrf: wide panels, which look ahead
 *     panel.c      the halving of a panel, down to the kernels' leaves
 *     exchange.c   laswp
 *     solve.c      getrs
 *     inverse.c    getri */
#pragma once

#include "kernel/lu/kernels.h"
#include "lapack/lapack.h"

KERNEL_FAMILY(lu_kernels)

/* lu_factor, for a matrix that is neither empty nor tiny. */
failed_step lu_factor_blocks(execution *e, const dense *a, indices pivots)
    PER_TYPE(lu_factor_blocks);

/* getrf: P A = L U. Returns the first step whose pivot is 0, and completes the factors anyway. */
INLINE failed_step lu_factor(execution *e, dense a, indices pivots) {
    if (a.rows == 0 || a.columns == 0) return 0;
    if (a.rows > LU_TINY_ORDER || a.columns > LU_TINY_ORDER) return lu_factor_blocks(e, &a, pivots);
    return active_lu_kernels()->factor_tiny(a.rows, a.columns, a.base, a.ld, pivots);
}

/* lu_solve, for a B that is not empty. */
void lu_solve_blocks(execution *e, const matrix *factors, indices pivots, const dense *sides)
    PER_TYPE(lu_solve_blocks);

/* getrs: B = op(A)^-1 B, where `factors` is a general view that has the flags of op. */
INLINE void lu_solve(execution *e, const matrix *factors, indices pivots, dense b) {
    if (b.rows == 0 || b.columns == 0) return;
    bool is_tiny = b.rows <= LU_SCALAR_ORDER;
    if (is_tiny && active_lu_kernels()->solve_scalars(factors, pivots, &b)) return;
    lu_solve_blocks(e, factors, pivots, &b);
}

/* gesv: both of those, unless a pivot is 0. */
INLINE failed_step lu_factor_and_solve(execution *e, dense a, indices pivots, dense b) {
    bool is_tiny = 0 < a.rows && a.rows <= LU_TINY_ORDER && b.columns == 1;
    if (is_tiny && active_lu_kernels()->solve_tiny(a.rows, a.base, a.ld, pivots, b.base)) return 0;
    failed_step failed = lu_factor(e, a, pivots);
    matrix factors = as_input(a);
    if (!failed) lu_solve(e, &factors, pivots, b);
    return failed;
}

/* lu_invert, for a matrix that is not empty. */
failed_step lu_invert_blocks(execution *e, const dense *factors, indices pivots)
    PER_TYPE(lu_invert_blocks);

/* getri: A^-1 replaces the factors, unless a pivot is 0. Returns the first such. */
INLINE failed_step lu_invert(execution *e, dense a, indices pivots) {
    if (a.rows == 0) return 0;
    bool is_tiny = a.rows <= LU_SCALAR_ORDER;
    if (is_tiny && active_lu_kernels()->invert_scalars(a.rows, a.base, a.ld, pivots)) return 0;
    return lu_invert_blocks(e, &a, pivots);
}

/* The exchanges of some steps of getrf. */
INLINE exchanges exchanges_of(indices pivots, range steps) {
    return (exchanges){steps, indices_from(pivots, steps.begin), .stride = 1};
}

/* laswp. The pivots may reach below A's rows. */
void exchange_rows(execution *e, const dense *a, const exchanges *list) PER_TYPE(exchange_rows);

/* In the caches, two elements trade places in about a nanosecond. */
INLINE int64_t time_to_exchange(int64_t rows, int64_t columns) { return rows * columns; }

/* A job has this many tasks for each thread, so that a slow or late one delays it little. */
enum { LU_TASKS_PER_THREAD = 4 };

/* The tasks for a job of this length, whose work can be cut into `most` pieces at most. */
INLINE int count_lu_tasks(execution *e, int64_t nanoseconds, int64_t most) {
    /* A shorter job would spend its gain on moving its data between the cores' caches. A nested one
     * is shared only with members that would be idle, and its data have been moving anyway. */
    enum { SHORTEST_SHARED_NS = 40000, SHORTEST_NESTED_NS = 20000, SHORTEST_TASK_NS = 4000 };
    bool is_short = nanoseconds < (e->team ? SHORTEST_NESTED_NS : SHORTEST_SHARED_NS);
    int threads = is_short ? 1 : tsri_threads_worth(e, nanoseconds);
    if (threads == 1) return 1;
    return (int)clamp(min(most, nanoseconds / SHORTEST_TASK_NS), 1, threads * LU_TASKS_PER_THREAD);
}
