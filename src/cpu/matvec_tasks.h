/* What the algorithms of the matrix-vector products share, with each other and with the shortcuts
 * that go straight to a kernel. */
#pragma once

#include "cpu/matvec.h"

enum {
    TASK_SCALARS = (128 << 10) / SCALAR_BYTES, /* a task reads at least this much of A */
    TASK_COLUMNS = 128, /* and has this many columns for each row of sums that it must hand on */
    MOST_TASKS = 64,
};

/* The usual thread counts share a power of two evenly. */
INLINE int count_tasks(int64_t wanted) {
    return 1 << (63 - __builtin_clzll(clamp(wanted, 1, MOST_TASKS)));
}

/* A triangle's columns grow by one from its short side until they have `diagonals` elements. */
INLINE int64_t area_of(const matvec *p) {
    int64_t diagonals = diagonals_held(&p->a);
    if (p->a.structure == GENERAL) return p->n * min(diagonals, p->m);
    return p->n * diagonals - diagonals * diagonals / 2;
}

INLINE int tasks_by_columns(const matvec *p) {
    if (p->n < 2 * TASK_COLUMNS) return 1;
    return count_tasks(min(area_of(p) / TASK_SCALARS, p->n / TASK_COLUMNS));
}

INLINE bool is_one_block(const matvec *p) { return p->m * p->n < 2 * TASK_SCALARS; }

/* Going along the rows has a cost at their ends, and several chains have to be added up. Either
 * takes some columns to repay. */
INLINE bool is_short_and_wide(const matvec *p) {
    return p->n >= 64 && p->m <= (p->a.transposed ? SHORT_TO_DOT : SHORT_TO_ADD);
}

INLINE product_kernel *rectangle_kernel(const matvec *p) {
    const matvec_kernels *k = active_matvec_kernels();
    if (is_short_and_wide(p)) return p->a.transposed ? k->dot_short : k->add_short;
    if (p->a.transposed) return k->dot_rectangle;
    return p->m <= LINE && p->n >= 16 ? k->add_line : k->add_rectangle;
}

INLINE bool rectangle_kernel_can_read_x(const matvec *p) {
    return p->x.inc == 1 || (!p->a.transposed && !is_short_and_wide(p));
}
