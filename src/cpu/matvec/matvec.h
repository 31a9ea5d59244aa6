/* The matrix-vector algorithms, and what they share with the short cuts straight to a kernel. */
#pragma once

#include "cpu/cpu.h"
#include "kernel/matvec/kernels.h"

KERNEL_FAMILY(matvec_kernels)

/* Without scratch memory each is slower, and gives the same bits. */
void matvec_by_columns(execution *e, const matvec *p) PER_TYPE(matvec_by_columns);
void matvec_by_rows(execution *e, const matvec *p) PER_TYPE(matvec_by_rows);
void matvec_by_blocks(execution *e, const matvec *p) PER_TYPE(matvec_by_blocks);

INLINE void finish_results(const matvec *p, range rows, const scalar *first, const scalar *second) {
    const matvec_kernels *k = active_matvec_kernels();
    if (has_contiguous_results(p))
        k->finish(length_of(rows), first, second, p->alpha, p->beta,
                  p->beta && *p->beta != 0 ? p->y.first + rows.begin : NULL,
                  p->z.first + rows.begin);
    else
        k->finish_strided(p, rows, first, second);
}

/* A task reads at least TASK_SCALARS of A, and this many columns for each sum that it hands on. */
enum { TASK_COLUMNS = 128, MOST_PARTS = 64 };

/* The usual thread counts share a power of two evenly. */
INLINE int count_tasks(int64_t wanted) {
    return 1 << (63 - __builtin_clzll(clamp(wanted, 1, MOST_PARTS)));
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

typedef struct {
    product_kernel *multiply;
    product_kernel *with_strided_x; /* the same kernel if it can, or a slow one with its bits */
} rectangle_kernel;

INLINE bool takes_strided_x(rectangle_kernel k) { return k.multiply == k.with_strided_x; }

/* Going along short rows has a cost at their ends, and several chains have to be added up: either
 * takes some columns to repay. Blocks of rows jump between all of the columns, which only the L2
 * cache keeps up with, unless the columns are few or are read whole. */
INLINE rectangle_kernel rectangle_kernel_for(const matvec *p) {
    const matvec_kernels *k = active_matvec_kernels();
    bool wide = p->n >= 64;
    if (p->a.transposed && wide && p->m <= SHORT_TO_DOT)
        return (rectangle_kernel){k->dot_short, k->multiply_singly};
    if (p->a.transposed) return (rectangle_kernel){k->dot_panels, k->dot_singly};
    if (wide && p->m <= SHORT_TO_ADD) return (rectangle_kernel){k->add_short, k->dot_singly};
    if (p->n < 16) return (rectangle_kernel){k->add_blocks, k->add_blocks};
    if (p->m <= LINE) return (rectangle_kernel){k->add_line, k->add_line};
    if (p->m <= 8 * LINE || p->m * p->n <= NEAR_RECTANGLE)
        return (rectangle_kernel){k->add_blocks, k->add_blocks};
    return (rectangle_kernel){k->add_panels, k->multiply_singly};
}
