/* Batches of small products, whose C would leave most of a region empty.
 *
 * Each thread sums a register block of SMALL_SIDE by SMALL_SIDE, straight from global memory, and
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
#include "cuda/kernels/matmul/results.cuh"

/* Loads the thread's rows of one term. Rows beyond the factor repeat its last one, and their sums
 * are dropped. The constant `general` spares such a factor the tests for a diagonal. */
DEVICE void load_term(bool general, const matmul_factor *f, const number *base, share s,
                      int64_t term, number *own) {
    UNROLLED (k, SMALL_SIDE) {
        int row = position_of(s, k) < (int)f->rows ? position_of(s, k) : (int)f->rows - 1;
        int64_t at = row * (f->transposed ? f->step : 1) + term * (f->transposed ? 1 : f->step);
        own[k] = general ? conjugated_if(f->conjugated, base[at]) : element_of(f, base, row, term);
    }
}

DEVICE void sum_register_block(bool general, const matmul_arguments *p, int64_t member, share down,
                               share across, register_block sums) {
    const number *left = member_at(&p->left.at, member);
    const number *right = member_at(&p->right.at, member);
    ROLLED (int64_t term = 0; term < p->terms; term++) {
        number a[SMALL_SIDE];
        number b[SMALL_SIDE];
        load_term(general, &p->left, left, down, term, a);
        load_term(general, &p->right, right, across, term, b);
        EACH_SUM (down, across) sums[j][i] = multiply_add(a[i], b[j], sums[j][i]);
    }
}

DEVICE share small_share(int threads, int thread) {
    return (share){.threads = threads, .own = SMALL_SIDE, .run = 1, .thread = thread};
}

KERNEL(multiply_small_members, matmul_arguments, REAL_BYTES == 4 ? 3 : 2) {
    if (leaves_c_alone(&p)) return;
    int threads_down = (int)p.parts_down;
    int threads_across = (int)p.parts_across;
    int member_threads = threads_down * threads_across;
    EACH_ITEM (p) {
        int64_t in_batch = item * THREADS + threadIdx.x;
        int64_t member = in_batch / member_threads;
        int in_member = (int)(in_batch % member_threads);
        if (member >= p.members) continue;
        share down = small_share(threads_down, in_member % threads_down);
        share across = small_share(threads_across, in_member / threads_down);

        register_block sums;
        EACH_SUM (down, across) sums[j][i] = zero();
        if (!equals(alpha_of(&p), 0)) {
            if (p.left.shape == GENERAL && p.right.shape == GENERAL)
                sum_register_block(true, &p, member, down, across, sums);
            else
                sum_register_block(false, &p, member, down, across, sums);
        }
        destination d = c_of(&p, member);
        store_sums(&p, &d, down, across, 0, 0, sums);
    }
}
