/* What the files of the triangular solves with one vector share. */
#pragma once

#include "cpu/cpu.h"
#include "kernel/solve/kernels.h"

KERNEL_FAMILY(solve_kernels)

/* A large solve is cut into blocks of this many squares each way, which changes no bit. Threads
 * meet after each block. With smaller blocks they meet too often, and larger ones leave too much to
 * one thread. */
enum { BLOCK_SQUARES = LINE > 8 ? 8 : 16, BLOCK_ORDER = BLOCK_SQUARES * LINE };

/* The unfolded dot products of a block's columns, in a transposed solve. */
enum { CARRIED_SCALARS = BLOCK_ORDER * LINE };

/* The blocks along a side of A. */
INLINE int64_t count_blocks(const vector_solve *p) { return divide_up(p->n, BLOCK_ORDER); }

/* The blocks beyond the diagonal that a column of blocks may hold. */
INLINE int64_t reach_in_blocks(const vector_solve *p) {
    return divide_up(bandwidth(&p->a), BLOCK_ORDER);
}

/* The block that a solve comes to in this turn. */
INLINE int64_t block_in_turn(const vector_solve *p, int64_t turn) {
    return p->a.transposed ? count_blocks(p) - 1 - turn : turn;
}

/* The squares of `count` blocks from `first` on, as far as A has them. */
INLINE range squares_of_blocks(const vector_solve *p, int64_t first, int64_t count) {
    int64_t all = squares_in(p->n);
    return (range){clamp(first * BLOCK_SQUARES, 0, all),
                   clamp((first + count) * BLOCK_SQUARES, 0, all)};
}

/* Shares a solve among threads. x is p's, or a contiguous copy of it. */
void solve_in_steps(execution *e, const vector_solve *p, scalar *x) PER_TYPE(solve_in_steps);

/* Solves with a strided x, without memory for a copy of it. */
__attribute__((cold)) void solve_in_windows(const vector_solve *p) PER_TYPE(solve_in_windows);
