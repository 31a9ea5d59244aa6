/* The three methods for a matrix-vector product that may need tasks or scratch memory, and the
 * choices that they share with matvec.c's short cuts straight to a kernel. The limits that fix the
 * bits are explained in core/bits.h. */
#pragma once

#include "cpu/matvec/matvec.h"

/* Without scratch memory each is slower, and gives the same bits. */
void matvec_by_columns(execution *e, const matvec *p) PER_TYPE(matvec_by_columns);
void matvec_by_rows(execution *e, const matvec *p) PER_TYPE(matvec_by_rows);
void matvec_by_blocks(execution *e, const matvec *p) PER_TYPE(matvec_by_blocks);

/* z = alpha (first + second) + beta y on these rows. `first` and `second`, which may be null, start
 * at the first of them. */
INLINE void finish_results(const matvec *p, range rows, const scalar *first, const scalar *second) {
    const matvec_kernels *k = active_matvec_kernels();
    if (has_contiguous_results(p)) {
        const scalar *y = p->beta && *p->beta != 0 ? p->y.first + rows.begin : NULL;
        k->finish(length_of(rows), first, second, p->alpha, p->beta, y, p->z.first + rows.begin);
    } else {
        k->finish_strided(p, rows, first, second);
    }
}

/* The number of parts for a sum that would repay `wanted`. */
INLINE int count_parts(int64_t wanted) {
    return power_of_two_up_to(clamp(wanted, 1, MATVEC_MOST_PARTS));
}

/* The tasks to aim for, where a cut changes no bit. Two threads share a power of two evenly. More
 * get several tasks each, so that they end together whatever their number and their speeds. */
INLINE int tasks_for_threads(int threads) {
    enum { TASKS_PER_THREAD = 4 };
    return threads <= 2 ? threads : TASKS_PER_THREAD * threads;
}

/* The pieces of rows to cut each of `parts` into, when its columns have this many rows. That
 * shortens the streams from memory. So the pieces have about a STREAMED_STRETCH of each column, or
 * down to a SHORT_STRETCH if a thread would otherwise be idle. */
enum { STREAMED_STRETCH = 2048 / SCALAR_BYTES, SHORT_STRETCH = 512 / SCALAR_BYTES };

INLINE int count_row_pieces(int threads, int parts, int64_t rows) {
    int64_t needed = divide_up(threads, parts);
    int64_t preferred =
        min(divide_up(tasks_for_threads(threads), parts), divide_up(rows, STREAMED_STRETCH));
    return (int)clamp(rows / SHORT_STRETCH, 1, max(needed, preferred));
}

/* The elements of a band or triangle, roughly. A triangle's columns grow by one from its short side
 * until they have `diagonals` elements. */
INLINE int64_t area_of(const matvec *p) {
    int64_t diagonals = diagonals_held(&p->a);
    if (p->a.structure == GENERAL) return p->n * min(diagonals, p->m);
    return p->n * diagonals - diagonals * diagonals / 2;
}

/* The runs of column_cut.h. The first test only saves a short call the others. */
INLINE int count_runs(const matvec *p) {
    if (p->n < 2 * MATVEC_PART_COLUMNS) return 1;
    return count_parts(min(area_of(p) / TASK_SCALARS, p->n / MATVEC_PART_COLUMNS));
}

/* Whether a rectangle is too small for two tasks. */
INLINE bool is_one_block(const matvec *p) { return p->m * p->n < 2 * TASK_SCALARS; }

typedef struct {
    product_kernel *multiply;
    product_kernel *with_strided_x; /* the same kernel if it can, or a slow one with its bits */
} rectangle_kernel;

INLINE bool takes_strided_x(rectangle_kernel k) { return k.multiply == k.with_strided_x; }

/* The whole rectangle decides the kernel for all of its blocks. */
INLINE rectangle_kernel rectangle_kernel_for(const matvec *p) {
    const matvec_kernels *k = active_matvec_kernels();
    bool has_long_rows = p->n >= GEMV_SHORT_FEWEST_COLUMNS;
    if (p->a.transposed) {
        if (has_long_rows && p->m <= GEMV_SHORT_ROWS_TO_DOT)
            return (rectangle_kernel){k->dot_short, k->multiply_singly};
        return (rectangle_kernel){k->dot_panels, k->dot_singly};
    }
    if (has_long_rows && p->m <= GEMV_SHORT_ROWS_TO_ADD)
        return (rectangle_kernel){k->add_short, k->dot_singly};
    if (p->n < GEMV_LINE_FEWEST_COLUMNS) return (rectangle_kernel){k->add_blocks, k->add_blocks};
    if (p->m <= LINE) return (rectangle_kernel){k->add_line, k->add_line};
    if (p->m <= GEMV_WHOLE_COLUMN_ROWS || p->m * p->n <= GEMV_NEAR_AREA)
        return (rectangle_kernel){k->add_blocks, k->add_blocks};
    return (rectangle_kernel){k->add_panels, k->multiply_singly};
}
