/* symm and hemm with few vectors. The stored half is read once, and each part of it is used both
 * as itself and as its mirror image.
 *
 * The half is cut into strips of rows, and those into slices of SQUARE columns. The slices of all
 * strips are numbered in one row, and cut into equal shares. The vectors are cut into panels. An
 * item is one share for one panel, and there is about one for each multiprocessor.
 *
 *     An upper half, with the number of each slice          One slice, in squares
 *
 *     +---+---+---+---+---+---+---+---+                     +--------+
 *     | 0   1   2 | 3 | 4 | 5 | 6 | 7 |  strip 0            | warp 0 |
 *     +---+       |   |   |   |   |   |                     +--------+
 *         +---+   |   |   |   |   |   |                     :        :
 *             +---+---+---+---+---+---+                     | warp 7 |
 *                 | 8   9  10 |11 |12 |  strip 1            +--------+
 *                 +---+       |   |   |                     | warp 0 |
 *                     +---+   |   |   |                     :        :
 *                         +---+---+---+
 *                             |13  14 |  strip 2
 *                             +---+   |
 *                                 +---+
 *
 * A slice S in rows I and columns J adds to two parts of the result:
 *
 *     direct      Y(I) += S X(J)      A warp keeps Y(I) for its own rows in registers, as long as
 *                                     the block stays in the strip.
 *     mirrored    Y(J) += S' X(I)     It keeps X(I) there too. After each slice, it hands its sums
 *                                     over in shared memory.
 *
 * Both kinds of sums go to the workspace, in sheets of SQUARE rows, and finish_mirrors adds them in
 * a fixed order. For each vector, a slice leaves there as many numbers as one of its rows has.
 *
 * Those eight warps do nothing but multiply. They form two crews, each with a warp at each tensor
 * core. The crews keep no step with each other, so one has work while the other awaits its loads.
 * Four more warps, the servers, copy the slices and add what the crews hand over. They need few
 * registers, and give the rest to the crews, which only Hopper allows. */
#pragma once

#include "cuda/instructions/register_limits.cuh"
#include "cuda/kernels/matmul/mirror_crews.cuh"
#include "cuda/kernels/matmul/mirror_servers.cuh"

/* Each thread starts with 168, and the block never has more than that gives it. */
enum { SERVER_REGISTERS = 40, CREW_REGISTERS = 232 };
static_assert(SERVERS * SERVER_REGISTERS + THREADS * CREW_REGISTERS <= MIRROR_THREADS * 168,
              "the crews would wait for their registers for ever");

DEVICE void multiply_mirrors(int groups, const mirror_arguments *p) {
    admit_next_kernel();
    if (!FOR_HOPPER || equals(value_of(p->alpha), 0)) return;
    if (threadIdx.x >= THREADS) {
        LOWER_REGISTER_LIMIT(SERVER_REGISTERS);
        EACH_ITEM (*p) serve_item(groups, p, item_of(groups, p, (int)item));
    } else {
        RAISE_REGISTER_LIMIT(CREW_REGISTERS);
        EACH_ITEM (*p) multiply_item(groups, p, item_of(groups, p, (int)item));
    }
}

SHAPED_KERNEL(multiply_mirrors_1, mirror_arguments, MIRROR_THREADS, 1) { multiply_mirrors(1, &p); }
SHAPED_KERNEL(multiply_mirrors_2, mirror_arguments, MIRROR_THREADS, 1) { multiply_mirrors(2, &p); }
SHAPED_KERNEL(multiply_mirrors_3, mirror_arguments, MIRROR_THREADS, 1) { multiply_mirrors(3, &p); }
SHAPED_KERNEL(multiply_mirrors_4, mirror_arguments, MIRROR_THREADS, 1) { multiply_mirrors(4, &p); }
