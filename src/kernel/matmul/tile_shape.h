/* The block of C that level 3 keeps in registers. */
#pragma once

#include "kernel/arithmetic.h"
#include "kernel/matmul/kernels.h"

/* Six reals of B against 2 or 4 vectors of A: 12 of 16 registers, or 24 of 32. A complex column
 * takes two reals. */
enum {
    TILE_VECS = VEC_REGISTERS / 8,
    TILE_ROWS = TILE_VECS * VEC,
    TILE_COLUMNS = 6 / PARTS,
};

/* With `left` columns to go. Two middling tiles at the end beat a whole one and a sliver. */
INLINE int64_t next_tile_width(int64_t left, int widest) {
    return left <= widest ? left : min((left + 1) / 2, widest);
}
