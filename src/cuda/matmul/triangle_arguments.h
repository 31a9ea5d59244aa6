/* What the launch code tells the kernels of trmm and trsm, and the shapes that both must agree on.
 * The method is drawn in kernels/matmul/triangles.cuh. */
#pragma once

#include "cuda/matmul/arguments.h"
#include "cuda/matmul/divisor_arguments.h"

enum {
    /* Up to this order a thread takes a whole side. */
    TINY_ORDER = 8,

    /* The rows that one warp works out. The triangle is cut into squares of this order. It is the
     * height of a tensor core's fragment, and a lane has the registers for so many rows of a side.
     */
    SQUARE = 16,
    /* A block has as many warps as can have 128 registers for each lane. */
    LEAF_WARPS = 16,
    LEAF_THREADS = LEAF_WARPS * WARP,

    /* The sides in a panel. A wide one leaves a lane 16 reals to sum. A narrow one is a single
     * fragment, and is finished sooner. */
    WIDE_PANEL = 32 / PARTS,
    NARROW_PANEL = 8,

    /* Lines in shared memory are longer by this, so that a fragment's lanes meet different banks.
     * They still start at whole packs. */
    LINE_PADDING = 4 / PARTS,
    SQUARE_PITCH = SQUARE + LINE_PADDING,
    SQUARE_ROOM = SQUARE * SQUARE_PITCH,
};

/* The numbers that a warp has in shared memory: its rows of a panel, two squares of T, and the
 * reciprocals of its part of the diagonal. */
#define WARP_ROOM(panel_sides) (SQUARE * ((panel_sides) + LINE_PADDING) + 2 * SQUARE_ROOM + SQUARE)

/* C = alpha T B, or the same with the inverse of T, which is lower triangular. The columns of B and
 * C are the right-hand sides. They are cut into panels, and a crew takes one panel of a member. */
typedef struct {
    multiplier alpha;
    stepped_matrix t, b, c;
    int64_t sides, panels;
    int64_t members, items;
    int order;
    small_divisor crew_warps;
    int crews; /* a block's other warps are idle */
    bool solves, unit, conjugated;
    bool admits_next; /* the next kernel may take its places on the device at once */
    bool scales;      /* if not, B has been scaled already, and alpha matters only if it is 0 */
} leaf_arguments;
