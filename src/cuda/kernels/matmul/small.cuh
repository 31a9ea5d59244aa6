/* Batches of products that are too small to repay staging, or that have a symmetric factor.
 *
 * Each thread sums a register block of DIRECT_SIDE by DIRECT_SIDE, straight from global memory, and
 * the threads share the factors through the L1 cache. A member's threads take its rows and columns
 * in turn, and a block goes on from one member into the next. A real C of 8 by 8 has four threads:
 *
 *                 column 0  1  2  3 ...
 *     row 0              0  2  0  2            the thread that has each element;
 *     row 1              1  3  1  3            the next member has threads 4 to 7
 *     row 2              0  2  0  2
 *      ...
 */
#pragma once

#include "cuda/kernels/matmul/factors.cuh"
#include "cuda/kernels/matmul/members.cuh"

/* A thread's rows, or columns. */
typedef struct {
    int first, gap;
} comb;

typedef number direct_sums[DIRECT_SIDE][DIRECT_SIDE]; /* by column and then row */

/* Loads the thread's rows of one term. Rows beyond the factor repeat its last one, and their sums
 * are dropped. The constant `general` spares such a factor the tests for a diagonal. */
DEVICE void load_term(bool general, const matmul_factor *f, const number *base, comb rows,
                      int64_t term, number *own) {
    UNROLLED (k, DIRECT_SIDE) {
        int row = rows.first + k * rows.gap;
        if (row >= (int)f->rows) row = (int)f->rows - 1;
        int64_t at = row * (f->transposed ? f->step : 1) + term * (f->transposed ? 1 : f->step);
        own[k] = general ? conjugated_if(f->conjugated, base[at]) : element_of(f, base, row, term);
    }
}

DEVICE void sum_directly(bool general, const matmul_arguments *m, int64_t member, comb rows,
                         comb columns, direct_sums sums) {
    const number *left = member_at(&m->left.at, member);
    const number *right = member_at(&m->right.at, member);
    ROLLED (int64_t term = 0; term < m->terms; term++) {
        number a[DIRECT_SIDE];
        number b[DIRECT_SIDE];
        load_term(general, &m->left, left, rows, term, a);
        load_term(general, &m->right, right, columns, term, b);
        UNROLLED (j, DIRECT_SIDE)
            UNROLLED (i, DIRECT_SIDE) sums[j][i] = multiply_add(a[i], b[j], sums[j][i]);
    }
}

DEVICE void store_directly(const matmul_arguments *m, int64_t member, comb rows, comb columns,
                           direct_sums sums) {
    number alpha = alpha_of(m);
    number beta = value_of(m->beta);
    number *c = (number *)member_at(&m->c.first, member);
    UNROLLED (j, DIRECT_SIDE) {
        int column = columns.first + j * columns.gap;
        if (column >= (int)m->right.rows) return;
        number *top = c + column * m->c.column_step;
        number old[DIRECT_SIDE];
        UNROLLED (i, DIRECT_SIDE) {
            int row = rows.first + i * rows.gap;
            old[i] = row < (int)m->left.rows && !equals(beta, 0) ? top[row] : zero();
        }
        UNROLLED (i, DIRECT_SIDE) {
            int row = rows.first + i * rows.gap;
            if (row < (int)m->left.rows) top[row] = new_element(alpha, sums[j][i], beta, old[i]);
        }
    }
}

KERNEL(multiply_small_members, direct_arguments, REAL_BYTES == 4 ? 3 : 2) {
    const matmul_arguments *m = &p.product;
    if (leaves_c_alone(m)) return;
    int member_threads = p.threads_down * p.threads_across;
    EACH_ITEM (p) {
        int64_t in_batch = item * THREADS + threadIdx.x;
        int64_t member = in_batch / member_threads;
        int in_member = (int)(in_batch % member_threads);
        if (member >= m->members) continue;
        comb rows = {in_member % p.threads_down, p.threads_down};
        comb columns = {in_member / p.threads_down, p.threads_across};

        direct_sums sums;
        UNROLLED (j, DIRECT_SIDE)
            UNROLLED (i, DIRECT_SIDE) sums[j][i] = zero();
        if (!equals(alpha_of(m), 0)) {
            if (m->left.shape == GENERAL && m->right.shape == GENERAL)
                sum_directly(true, m, member, rows, columns, sums);
            else
                sum_directly(false, m, member, rows, columns, sums);
        }
        store_directly(m, member, rows, columns, sums);
    }
}
