/* The tensor cores' product of doubles, for fragments of numbers. With g = lane / 4 and t = lane %
 * 4, a lane has:
 *
 *     left[r]     row g + 8 (r % 2)     term 4 (r / 2) + t
 *     right[r]    column g              term 4 r + t
 *     sums[r]     row g + 8 (r / 2)     column 2 t + r % 2
 *
 * A complex fragment has half the rows and half the terms, and is one real product too:
 *
 *     | re(left)  -im(left) |  | re(right) |     | re(sums) |
 *     | im(left)   re(left) |  | im(right) |  =  | im(sums) |
 *
 * So the two parts of a factor stay in the neighbouring registers that one load puts them in. */
#pragma once

#include "cuda/instructions/fragments.cuh"
#include "cuda/kernels/numbers.cuh"

#if REAL_BYTES == 8

enum {
    FRAGMENT_ROWS = 16 / PARTS,
    FRAGMENT_COLUMNS = 8,
    FRAGMENT_TERMS = 8 / PARTS,
    /* The numbers that a lane has of each. */
    LEFT_IN_LANE = FRAGMENT_ROWS * FRAGMENT_TERMS / WARP,
    RIGHT_IN_LANE = FRAGMENT_COLUMNS * FRAGMENT_TERMS / WARP,
    SUMS_IN_LANE = FRAGMENT_ROWS * FRAGMENT_COLUMNS / WARP,
};

/* sums += left right */
DEVICE void multiply_number_fragments(number *sums, const number *left, const number *right) {
#if IS_COMPLEX
    real real_sums[] = {sums[0].re, sums[1].re, sums[0].im, sums[1].im};
    real real_left[] = {left->re, left->im, -left->im, left->re};
    real real_right[] = {right->re, right->im};
    multiply_f64(8, real_sums, real_left, real_right);
    UNROLLED (r, SUMS_IN_LANE) sums[r] = make_number(real_sums[r], real_sums[SUMS_IN_LANE + r]);
#else
    multiply_f64(8, sums, left, right);
#endif
}

#endif
