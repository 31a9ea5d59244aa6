/* geam, dgmm, tpttr and trttp. A block takes an area of C, with neighbouring threads on
 * neighbouring rows. A thread loads all its numbers before it stores any, so C may be an input. */
#pragma once

#include "cuda/element_arguments.h"
#include "cuda/kernels/numbers.cuh"

typedef enum { WHOLE_AREA, LOWER_HALF, UPPER_HALF } area_kind;

/* `rows` and `columns` count what lies inside the matrix. */
typedef struct {
    int64_t top, left;
    int rows, columns, rows_log2;
    area_kind held;
} area;

DEVICE area area_of(const element_arguments *p, int64_t item, area_kind held) {
    int64_t top = item % p->areas_down << p->rows_log2;
    int64_t left = item / p->areas_down * (AREA >> p->rows_log2);
    int rows = (int)least(p->m - top, 1 << p->rows_log2);
    return (area){top,          left, rows, (int)least(p->n - left, AREA >> p->rows_log2),
                  p->rows_log2, held};
}

/* Where a thread's number k lies in the area. */
DEVICE int row_in(area t, int k) { return (threadIdx.x + k * THREADS) & ((1 << t.rows_log2) - 1); }
DEVICE int column_in(area t, int k) { return (threadIdx.x + k * THREADS) >> t.rows_log2; }

/* The order of a triangle whose extent fits in 63 bits is below 2^31. */
DEVICE bool is_inside(area t, int k) {
    int below = t.held == WHOLE_AREA ? 0 : (int)(t.top - t.left) + row_in(t, k) - column_in(t, k);
    return row_in(t, k) < t.rows && column_in(t, k) < t.columns &&
           (t.held == LOWER_HALF ? below >= 0 : below <= 0);
}

DEVICE number *number_in(matrix x, area t, int k) {
    int j = t.held == WHOLE_AREA ? 0 : (int)t.left + column_in(t, k);
    return first_of(x) + (t.top + t.left * x.step) + (row_in(t, k) + column_in(t, k) * x.step) +
           x.curve * ((int64_t)j * (j - 1) >> 1);
}

DEVICE void load_area(matrix x, area t, number own[PER_THREAD]) {
    UNROLLED (k, PER_THREAD) own[k] = is_inside(t, k) ? *number_in(x, t, k) : zero();
}

DEVICE void store_area(matrix x, area t, const number own[PER_THREAD]) {
    UNROLLED (k, PER_THREAD)
        if (is_inside(t, k)) *number_in(x, t, k) = own[k];
}

/* A transposed term is read down its own columns, and turned in shared memory. A spare number after
 * each column puts a row's numbers into different banks. */
DEVICE void load_operand(matrix x, area t, number *turned, number own[PER_THREAD]) {
    area mirror = {t.left, t.top, t.columns, t.rows, AREA_LOG2 - t.rows_log2, WHOLE_AREA};
    int pitch = (1 << t.rows_log2) + 1;
    load_area(x, x.transposed ? mirror : t, own);
    if (x.transposed) {
        __syncthreads();
        UNROLLED (k, PER_THREAD) turned[column_in(mirror, k) + row_in(mirror, k) * pitch] = own[k];
        __syncthreads();
        UNROLLED (k, PER_THREAD) own[k] = turned[row_in(t, k) + column_in(t, k) * pitch];
    }
    UNROLLED (k, PER_THREAD) own[k] = conjugated_if(x.conjugated, own[k]);
}

KERNEL(add_matrices, element_arguments, 3) {
    __shared__ number turned[AREA + (AREA >> FEWEST_ROWS_LOG2)];
    number alpha = value_of(p.alpha), beta = value_of(p.beta);
    bool copies = equals(add(alpha, beta), 1) && (equals(alpha, 0) || equals(beta, 0));
    EACH_ITEM (p) {
        area t = area_of(&p, item, WHOLE_AREA);
        number sums[PER_THREAD];
        UNROLLED (k, PER_THREAD) sums[k] = zero();
        ROLLED (int second = 0; second < 2; second++) {
            number weight = second ? beta : alpha;
            if (equals(weight, 0)) continue;
            number own[PER_THREAD];
            load_operand(second ? p.b : p.a, t, turned, own);
            UNROLLED (k, PER_THREAD)
                sums[k] = copies ? own[k] : add_scaled(weight, own[k], sums[k]);
        }
        store_area(p.c, t, sums);
    }
}

KERNEL(multiply_by_diagonal, element_arguments, 3) {
    EACH_ITEM (p) {
        area t = area_of(&p, item, WHOLE_AREA);
        const number *x = first_of(p.b) + (p.from_right ? t.left : t.top) * p.b.step;
        number own[PER_THREAD];
        load_area(p.a, t, own);
        UNROLLED (k, PER_THREAD) {
            int i = p.from_right ? column_in(t, k) : row_in(t, k);
            if (is_inside(t, k)) own[k] = multiply_add(x[i * p.b.step], own[k], zero());
        }
        store_area(p.c, t, own);
    }
}

KERNEL(copy_triangle, element_arguments, 3) {
    EACH_ITEM (p) {
        area t = area_of(&p, item, p.a.lower ? LOWER_HALF : UPPER_HALF);
        if (p.a.lower ? t.top + t.rows <= t.left : t.left + t.columns <= t.top) continue;
        number own[PER_THREAD];
        load_area(p.a, t, own);
        store_area(p.c, t, own);
    }
}
