/* What the algorithms of the matrix-vector products share, with each other and with the shortcuts
 * that go straight to a kernel. */
#pragma once

#include "cpu/matvec.h"

enum {
    TASK_SCALARS = (128 << 10) / SCALAR_BYTES, /* a task reads at least this much of A */
    TASK_COLUMNS = 128, /* and has this many columns for each row of sums that it must hand on */
    MOST_TASKS = 64,    /* that hand on sums */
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

/* Going along the rows has a cost at their ends, which takes some lines of columns to repay. */
INLINE product_kernel *rectangle_kernel(const matvec *p) {
    const matvec_kernels *k = active_matvec_kernels();
    if (p->m <= SHORT_COLUMN && p->n >= 128) return p->a.transposed ? k->dot_short : k->add_short;
    return p->a.transposed ? k->dot_rectangle : k->add_rectangle;
}

INLINE bool has_contiguous_results(const matvec *p) {
    return p->z.inc == 1 && (!p->beta || p->y.inc == 1);
}

/* Up to CHUNK elements of y and z, made contiguous in the buffer where they are not. */
typedef struct {
    const scalar *y;
    scalar *z;
} chunk_of_results;

INLINE chunk_of_results open_chunk(const matvec *p, range rows, scalar *buffer) {
    chunk_of_results c = {buffer, p->z.inc == 1 ? p->z.first + rows.begin : buffer};
    if (!p->beta || *p->beta == 0) return c;
    if (p->y.inc == 1)
        c.y = p->y.first + rows.begin;
    else
        gather(p->y, rows, buffer);
    return c;
}

INLINE void close_chunk(const matvec *p, range rows, const scalar *buffer) {
    if (p->z.inc != 1) scatter(buffer, rows, p->z);
}
