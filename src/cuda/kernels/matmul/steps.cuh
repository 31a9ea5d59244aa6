/* Multiplying a pair of slices in shared memory, a step of a few terms at a time.
 *
 * The threads are arranged in rows and columns, which share out the region's rows and columns as
 * register_block.cuh shows. A warp is 8 threads down and 4 across:
 *
 *     with multiply-adds      0   1  16  17        with tensor cores      0   1   2   3
 *                             2   3  18  19                               4   5   6   7
 *                                 ...                                         ...
 *                            14  15  30  31                              28  29  30  31
 *
 * With multiply-adds, a step is one term. A thread loads its rows of the left slice and its columns
 * of the right one, and adds their outer product to its sums. Neighbouring lanes read the same few
 * packs, so most loads are broadcasts.
 *
 * The tensor cores take doubles. Each instruction has two of a thread's rows and two reals of its
 * columns. A complex term counts as two real ones, and a complex column as two real ones:
 *
 *     | re c  im c |  +=  | re a  im a |  |  re b  im b |
 *                                         | -im b  re b |
 *
 * Either way, an element takes its terms in ascending order, whatever the shape of the region. */
#pragma once

#include "cuda/instructions/fragments.cuh"
#include "cuda/kernels/matmul/register_block.cuh"
#include "cuda/kernels/operands.cuh"
#include "cuda/matmul/region_arguments.h"

enum {
    LANES_DOWN = 8,
    LANES_ACROSS = WARP / LANES_DOWN,
    /* The real terms of one instruction of the tensor cores: one for each lane across. With twice
     * as many, the operands of two steps would not fit in the registers. */
    FRAGMENT_TERMS = LANES_ACROSS,
};

/* A thread's part in the block's work. */
typedef struct {
    share down, across;
    int left_at, right_at; /* the first real that it loads of each slice, within a stage */
    uint64_t right_sign;   /* the bit that turns its im b into -im b, if it has that */
} seat;

/* What a thread holds of the factors for one step. */
typedef struct {
    number left[MOST_OWN], right[MOST_OWN];
    double left_fragments[MOST_OWN], right_fragments[MOST_OWN];
} step_operands;

DEVICE int step_terms(region_shape s) { return s.by_tensor_cores ? FRAGMENT_TERMS / PARTS : 1; }

DEVICE share share_of(int length, int threads, int thread) {
    return (share){.threads = threads, .own = length / threads, .thread = thread};
}

DEVICE seat seat_of(region_shape s) {
    int warp = threadIdx.x / WARP;
    int lane = threadIdx.x % WARP;
    int warp_across = warp / s.warps_down;
    int lane_down = s.by_tensor_cores ? lane / LANES_ACROSS : lane / 2 % LANES_DOWN;
    int lane_across = s.by_tensor_cores ? lane % LANES_ACROSS : lane / (WARP / 2) * 2 + lane % 2;
    seat own = {.down = share_of(s.rows, s.warps_down * LANES_DOWN,
                                 warp % s.warps_down * LANES_DOWN + lane_down),
                .across = share_of(s.columns, s.warps_across * LANES_ACROSS,
                                   warp_across * LANES_ACROSS + lane_across)};
    own.left_at = position_of(own.down, 0) * PARTS;
    own.right_at = TERM_AT(s.rows, s.terms) * PARTS;
    if (!s.by_tensor_cores) {
        own.right_at += position_of(own.across, 0) * PARTS;
        return own;
    }
    /* A lane has real term lane_across of both fragments, and real column lane_down of the right.
     */
    int term = lane_across / PARTS;
    int part = lane_across % PARTS;
    own.left_at += TERM_AT(s.rows, term) * PARTS + part;
    own.right_at +=
        TERM_AT(s.columns, term) * PARTS + warp_across * LANES_DOWN + (lane_down ^ part);
    own.right_sign = (uint64_t)(part == 1 && lane_down % 2 == 0) << 63;
    return own;
}

/* Loads a thread's share of one term of a slice. `from` points at the first number of that. */
DEVICE void load_share(share s, const number *from, number *own) {
    UNROLLED (k, s.own / PACK) {
        pack loaded = *(const pack *)(from + k * s.threads * PACK);
        UNROLLED (e, PACK) own[k * PACK + e] = loaded.e[e];
    }
}

/* ---- Tensor cores ---- */

/* Negates without an instruction on doubles, which would hold up the tensor cores. */
DEVICE double with_bits_flipped(double x, uint64_t flipped) {
    union {
        double value;
        uint64_t bits;
    } both = {x};
    both.bits ^= flipped;
    return both.value;
}

DEVICE int fragments_across(seat own) { return own.across.own * PARTS / 2; }

DEVICE void load_fragments(seat own, const real *left, const real *right, step_operands *held) {
    if (IS_COMPLEX) {
        UNROLLED (i, own.down.own) held->left_fragments[i] = left[i * own.down.threads * PARTS];
    } else {
        load_share(own.down, (const number *)left, held->left);
        UNROLLED (i, own.down.own) held->left_fragments[i] = re_of(held->left[i]);
    }
    UNROLLED (j, fragments_across(own))
        held->right_fragments[j] = right[j * 2 * own.across.threads];
}

/* Fragment j across has one complex column of the thread's, or two real ones. */
DEVICE void add_fragment_products(seat own, const step_operands *held, register_block sums) {
    UNROLLED (j, fragments_across(own)) {
        double right = with_bits_flipped(held->right_fragments[j], own.right_sign);
        number *first = sums[2 * j / PARTS];
        number *second = sums[(2 * j + 1) / PARTS];
        UNROLLED (pair, own.down.own / 2) {
            double four[4];
            UNROLLED (e, 2) {
                int i = 2 * pair + e;
                four[2 * e] = re_of(first[i]);
                four[2 * e + 1] = IS_COMPLEX ? im_of(first[i]) : re_of(second[i]);
            }
            multiply_f64(FRAGMENT_TERMS, four, &held->left_fragments[2 * pair], &right);
            UNROLLED (e, 2) {
                int i = 2 * pair + e;
                first[i] = make_number((real)four[2 * e], (real)four[2 * e + 1]);
                if (!IS_COMPLEX) second[i] = from_real((real)four[2 * e + 1]);
            }
        }
    }
}

/* ---- Multiply-adds ----
 *
 * These go back and forth, so that each shares an operand with the one before it. That one then
 * needs no second read from the registers, whose two banks could not supply three in a cycle. */

DEVICE int back_and_forth(int pass, int k, int count) { return pass % 2 ? count - 1 - k : k; }

DEVICE void add_real_products(seat own, const step_operands *held, register_block sums) {
    UNROLLED (j, own.across.own) {
        UNROLLED (k, own.down.own) {
            int i = back_and_forth(j, k, own.down.own);
            sums[j][i] = multiply_add(held->left[i], held->right[j], sums[j][i]);
        }
    }
}

/* All real parts of the left go first, so that no multiply-add waits for the one before it. */
DEVICE void add_complex_products(seat own, const step_operands *held, register_block sums) {
    UNROLLED (part, PARTS) {
        UNROLLED (i, own.down.own) {
            UNROLLED (k, own.across.own) {
                int j = back_and_forth(i, k, own.across.own);
                number a = held->left[i];
                sums[j][i] = part == 0 ? multiply_add_real(re_of(a), held->right[j], sums[j][i])
                                       : multiply_add_imaginary(a, held->right[j], sums[j][i]);
            }
        }
    }
}

/* ---- Either way ---- */

/* `step` is a constant. */
DEVICE void load_step(region_shape s, int step, seat own, const number *stage,
                      step_operands *held) {
    int term = step * step_terms(s);
    const real *left = (const real *)(stage + TERM_AT(s.rows, term)) + own.left_at;
    const real *right = (const real *)(stage + TERM_AT(s.columns, term)) + own.right_at;
    if (s.by_tensor_cores) {
        load_fragments(own, left, right, held);
    } else {
        load_share(own.down, (const number *)left, held->left);
        load_share(own.across, (const number *)right, held->right);
    }
}

DEVICE void multiply_step(region_shape s, seat own, const step_operands *held,
                          register_block sums) {
    if (s.by_tensor_cores)
        add_fragment_products(own, held, sums);
    else if (IS_COMPLEX)
        add_complex_products(own, held, sums);
    else
        add_real_products(own, held, sums);
}
