/* geam, dgmm, tpttr and trttp, in which each element of C has a formula of its own.
 *
 * An item is a region of C. Its elements go to the threads in turn, down one column after another,
 * so that neighbouring threads use neighbouring addresses. In a region of 64 rows:
 *
 *     column       0    1    2    3  |   4    5  ...
 *     row  0       0   64  128  192  |   0   64            the thread that has each element
 *     row  1       1   65  129  193  |   1   65
 *      ...
 *     row 63      63  127  191  255  |  63  127
 *                  its element k = 0 |  k = 1 ...          up to OWN_ELEMENTS
 *
 * A thread loads all its elements before it stores any, so C may be an input. */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/vector/element_arguments.h"

typedef enum { WHOLE_MATRIX, LOWER_HALF, UPPER_HALF } held_part;

typedef struct {
    int64_t top, left;
    int rows, columns; /* that lie inside the matrix */
    int rows_log2;     /* of a region that no edge cuts short */
    held_part held;    /* a constant, or else one of the halves */
} element_region;

DEVICE element_region element_region_of(const element_arguments *p, int64_t item, held_part held) {
    int64_t top = (item % p->regions_down) << p->rows_log2;
    int64_t left = item / p->regions_down * (REGION_ELEMENTS >> p->rows_log2);
    return (element_region){.top = top,
                            .left = left,
                            .rows = (int)least(p->m - top, 1 << p->rows_log2),
                            .columns = (int)least(p->n - left, REGION_ELEMENTS >> p->rows_log2),
                            .rows_log2 = p->rows_log2,
                            .held = held};
}

/* Where a thread's element k lies in the region. */

DEVICE int row_in(element_region r, int k) {
    return (threadIdx.x + k * THREADS) & ((1 << r.rows_log2) - 1);
}

DEVICE int column_in(element_region r, int k) { return (threadIdx.x + k * THREADS) >> r.rows_log2; }

/* The next two count a triangle's rows and columns in 32 bits. Its extent in bytes fits in 63 bits,
 * so its order is below 2^31. */

DEVICE bool is_inside(element_region r, int k) {
    int below_diagonal = 0;
    if (r.held != WHOLE_MATRIX)
        below_diagonal = (int)(r.top - r.left) + row_in(r, k) - column_in(r, k);
    return row_in(r, k) < r.rows && column_in(r, k) < r.columns &&
           (r.held == LOWER_HALF ? below_diagonal >= 0 : below_diagonal <= 0);
}

/* By the address formula of core/view.h. Only a triangle can be packed, and so have a curve. */
DEVICE number *number_in(matrix x, element_region r, int k) {
    int j = r.held == WHOLE_MATRIX ? 0 : (int)r.left + column_in(r, k);
    number *corner = first_of(x) + (r.top + r.left * x.step);
    return corner + (row_in(r, k) + column_in(r, k) * x.step) +
           x.curve * (((int64_t)j * (j - 1)) >> 1);
}

DEVICE void load_region(matrix x, element_region r, number own[OWN_ELEMENTS]) {
    UNROLLED (k, OWN_ELEMENTS) own[k] = is_inside(r, k) ? *number_in(x, r, k) : zero();
}

DEVICE void store_region(matrix x, element_region r, const number own[OWN_ELEMENTS]) {
    UNROLLED (k, OWN_ELEMENTS)
        if (is_inside(r, k)) *number_in(x, r, k) = own[k];
}

/* Loads a region of op(X). A transposed X is read down its own columns, and turned in shared
 * memory, where a spare number after each column puts a row's numbers into different banks. */
DEVICE void load_operand(matrix x, element_region r, number *turned, number own[OWN_ELEMENTS]) {
    element_region mirror = {.top = r.left,
                             .left = r.top,
                             .rows = r.columns,
                             .columns = r.rows,
                             .rows_log2 = REGION_ELEMENTS_LOG2 - r.rows_log2,
                             .held = WHOLE_MATRIX};
    int pitch = (1 << r.rows_log2) + 1;
    load_region(x, x.transposed ? mirror : r, own);
    if (x.transposed) {
        __syncthreads();
        UNROLLED (k, OWN_ELEMENTS)
            turned[column_in(mirror, k) + row_in(mirror, k) * pitch] = own[k];
        __syncthreads();
        UNROLLED (k, OWN_ELEMENTS) own[k] = turned[row_in(r, k) + column_in(r, k) * pitch];
    }
    UNROLLED (k, OWN_ELEMENTS) own[k] = conjugated_if(x.conjugated, own[k]);
}

/* C = alpha op(A) + beta op(B). A matrix whose factor is 0 is not read. If the other factor is then
 * 1, its matrix is copied without arithmetic, which keeps every bit. */
KERNEL(add_matrices, element_arguments, 3) {
    __shared__ number turned[REGION_ELEMENTS + (REGION_ELEMENTS >> FEWEST_ROWS_LOG2)];
    number alpha = value_of(p.alpha);
    number beta = value_of(p.beta);
    bool copies = equals(add(alpha, beta), 1) && (equals(alpha, 0) || equals(beta, 0));
    EACH_ITEM (p) {
        element_region r = element_region_of(&p, item, WHOLE_MATRIX);
        number sums[OWN_ELEMENTS];
        UNROLLED (k, OWN_ELEMENTS) sums[k] = zero();
        ROLLED (int input = 0; input < 2; input++) {
            number weight = input == 0 ? alpha : beta;
            if (equals(weight, 0)) continue;
            number own[OWN_ELEMENTS];
            load_operand(input == 0 ? p.a : p.b, r, turned, own);
            UNROLLED (k, OWN_ELEMENTS)
                sums[k] = copies ? own[k] : add_scaled(weight, own[k], sums[k]);
        }
        store_region(p.c, r, sums);
    }
}

/* C = diag(x) A, or A diag(x) from the right. */
KERNEL(multiply_by_diagonal, element_arguments, 3) {
    EACH_ITEM (p) {
        element_region r = element_region_of(&p, item, WHOLE_MATRIX);
        const number *x = first_of(p.b) + (p.from_right ? r.left : r.top) * p.b.step;
        number own[OWN_ELEMENTS];
        load_region(p.a, r, own);
        UNROLLED (k, OWN_ELEMENTS) {
            int i = p.from_right ? column_in(r, k) : row_in(r, k);
            if (is_inside(r, k)) own[k] = multiply_add(x[i * p.b.step], own[k], zero());
        }
        store_region(p.c, r, own);
    }
}

/* C = A, on one half. The regions cover the whole matrix, and those in the other half idle. */
KERNEL(copy_triangle, element_arguments, 3) {
    EACH_ITEM (p) {
        element_region r = element_region_of(&p, item, p.a.lower ? LOWER_HALF : UPPER_HALF);
        bool in_other_half = p.a.lower ? r.top + r.rows <= r.left : r.left + r.columns <= r.top;
        if (in_other_half) continue;
        number own[OWN_ELEMENTS];
        load_region(p.a, r, own);
        store_region(p.c, r, own);
    }
}
