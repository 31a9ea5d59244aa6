/* Fragments of doubles for the tensor cores, made from numbers of any type.
 *
 * Floats are widened on their way from shared memory. That is exact, and these tensor cores are as
 * fast as the multiply-adds of floats, with a fraction of the instructions and loads.
 *
 * A complex product is a real one with twice the terms and twice the columns:
 *
 *                                            | re x   im x |
 *     | re (a x)   im (a x) | = | re a   im a | |             |
 *                                            | -im x  re x |
 *
 * In the layout of instructions/fragments.cuh, the real parts of four complex terms are then terms
 * 0 to 3, and their imaginary parts are terms 4 to 7. So a lane's sums are whole numbers. */
#pragma once

#include "cuda/instructions/fragments.cuh"
#include "cuda/kernels/operands.cuh"
#include "cuda/matmul/mirror_arguments.h"

enum {
    FRAGMENT_REALS = 8, /* the real terms of one instruction */
    FRAGMENT_TERMS = FRAGMENT_REALS / PARTS,
    SQUARE_STEPS = SQUARE / FRAGMENT_TERMS, /* the instructions that cover a square's terms */
    LANE_TERMS = 2 / PARTS,                 /* of a row or a vector, in one fragment */
    LAST_TERM = 4 * (LANE_TERMS - 1),       /* counted from the lane's first */
    LANE_SUMS = 4 / PARTS,
};

typedef struct {
    double e[4];
} square_fragment, group_sums;

typedef struct {
    double e[2];
} vector_fragment;

DEVICE int own_lane(void) { return (int)(threadIdx.x % WARP); }
DEVICE int lane_row(void) { return own_lane() / 4; }
DEVICE int lane_term(void) { return (int)(threadIdx.x % 4); }

DEVICE void multiply_group(group_sums *sums, square_fragment a, vector_fragment x) {
    multiply_f64(FRAGMENT_REALS, sums->e, a.e, x.e);
}

/* ---- The matrix ---- */

/* Sets the lane's term `k` of its row `half`, which is 0 or 1. */
DEVICE void set_term(square_fragment *f, int half, int k, number a) {
    f->e[half + 2 * k] = re_of(a);
    if (IS_COMPLEX) f->e[half + 2] = im_of(a);
}

/* Of the square whose element (row, term) is at corner[row*row_step + term*term_step]. */
DEVICE square_fragment fragment_of_square(const number *corner, int row_step, int term_step,
                                          int step) {
    const number *own = corner + lane_row() * row_step + lane_term() * term_step;
    square_fragment f;
    UNROLLED (k, LANE_TERMS)
        UNROLLED (half, 2) {
            int term = step * FRAGMENT_TERMS + 4 * k;
            set_term(&f, half, k, own[8 * half * row_step + term * term_step]);
        }
    return f;
}

/* Of a square on the diagonal, which its stored half completes. */
DEVICE square_fragment fragment_of_diagonal(const mirror_arguments *p, const number *corner,
                                            int pitch, int step) {
    int first_row = (int)opaque_32(lane_row());
    square_fragment f;
    UNROLLED (k, LANE_TERMS)
        UNROLLED (half, 2) {
            int row = 8 * half + first_row;
            int term = step * FRAGMENT_TERMS + 4 * k + lane_term();
            bool mirrored = p->lower ? row < term : row > term;
            number a = corner[mirrored ? term + row * pitch : row + term * pitch];
            if (p->hermitian) a = row == term ? real_part(a) : conjugated_if(mirrored, a);
            set_term(&f, half, k, a);
        }
    return f;
}

/* ---- The vectors ---- */

/* The vector of its group that a lane loads, and the part of it that the lane's column sums. */
DEVICE int lane_vector(void) { return lane_row() / PARTS; }
DEVICE int lane_part(void) { return lane_row() % PARTS; }

/* This works on the bits, and leaves the unit that multiplies doubles to the tensor cores. */
DEVICE real negated_if(bool wanted, real x) {
    union {
        real value;
        BY_PRECISION(uint32_t, uint64_t) bits;
    } both = {x};
    both.bits ^= (BY_PRECISION(uint32_t, uint64_t))wanted << (8 * REAL_BYTES - 1);
    return both.value;
}

/* The two reals that make up a lane's fragment. They are its two terms of a real vector. */
typedef struct {
    real first, second;
} vector_reals;

/* `first` and `last` point at the lane's terms. A complex lane has only one, so they are equal. */
DEVICE vector_reals load_vector_reals(const number *first, const number *last) {
    return (vector_reals){((const real *)first)[lane_part()],
                          ((const real *)last)[PARTS - 1 - lane_part()]};
}

/* With `conjugates`, the fragment multiplies the conjugate of the matrix. */
DEVICE vector_fragment fragment_of_vectors(vector_reals x, bool conjugates) {
    bool negates = IS_COMPLEX && conjugates != (lane_part() == 0);
    return (vector_fragment){{x.first, negated_if(negates, x.second)}};
}

/* ---- The sums ---- */

/* A lane's sum number `s` is for this row of the square, and this vector of the group. */
DEVICE int row_of_sum(int lane, int s) { return 8 * (s / LANE_TERMS) + lane / 4; }
DEVICE int vector_of_sum(int lane, int s) { return lane % 4 * LANE_TERMS + s % LANE_TERMS; }

DEVICE number rounded_sum(const group_sums *sums, int s) {
    return make_number((real)sums->e[s * PARTS], (real)sums->e[s * PARTS + PARTS - 1]);
}
