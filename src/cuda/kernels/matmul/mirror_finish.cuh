/* The second launch of symm with few vectors. It adds the sheets that mirrors.cuh has left in the
 * workspace, and updates Y.
 *
 * SQUARE rows of Y get a sheet of direct sums from each share that has met their strip, and one of
 * mirrored sums from that strip and each earlier one. FINISH_LANES lanes take turns at those sheets
 * for one pack of a vector, and then add their totals.
 *
 *                  pack 0    pack 1         pack 7
 *     sheet 0      lane 0    lane 1   ...   lane 7
 *     sheet 1      lane 8    lane 9   ...   lane 15
 *     sheet 2      lane 16   lane 17  ...   lane 23
 *     sheet 3      lane 24   lane 25  ...   lane 31
 *     sheet 4      lane 0    ...
 */
#pragma once

#include "cuda/kernels/matmul/mirror_places.cuh"

enum {
    WARP_PACKS = WARP / FINISH_LANES,
    SQUARE_PACKS = SQUARE / PACK,
    SHEETS_IN_FLIGHT = 8, /* for each lane */
};
static_assert(FINISH_LANES == 4, "two shuffles add the lanes' totals");
static_assert(FINISH_LANES * SCALAR_BYTES >= ACCESS_BYTES, "each number of a pack has a lane");

/* Adds every FINISH_LANES-th sheet for the rows of a square, from number `turn` on. `at` is the
 * pack's place in a sheet. */
DEVICE pack add_sheets(const mirror_arguments *p, int square, int turn, int at) {
    int counted = counted_by_strips(p, square);
    int strip = counted / p->strip_squares;
    int first_slice = slices_before(p, strip);
    int first_share = first_slice / p->share_slices;
    int shares = (first_slice + slices_in(p, strip) - 1) / p->share_slices - first_share + 1;
    int first_direct =
        first_direct_sheet(p, first_share, strip) + square - top_of(p, strip) / SQUARE;
    int sheets = strip + 1 + shares;

    pack total;
    UNROLLED (e, PACK) total.e[e] = zero();
    ROLLED (int first = turn; first < sheets; first += SHEETS_IN_FLIGHT * FINISH_LANES) {
        pack loaded[SHEETS_IN_FLIGHT];
        UNROLLED (k, SHEETS_IN_FLIGHT) {
            int i = first + k * FINISH_LANES;
            int sheet = i <= strip ? slices_before(p, i) + counted - i * p->strip_squares
                                   : first_direct + (i - strip - 1) * p->strip_squares;
            UNROLLED (e, PACK) loaded[k].e[e] = zero();
            if (i < sheets) loaded[k] = *(const pack *)(sheet_at(p, sheet) + at);
        }
        UNROLLED (k, SHEETS_IN_FLIGHT)
            UNROLLED (e, PACK) total.e[e] = add(total.e[e], loaded[k].e[e]);
    }
    return total;
}

KERNEL(finish_mirrors, mirror_arguments, 4) {
    admit_next_kernel();
    number alpha = value_of(p.alpha);
    number beta = value_of(p.beta);
    if (equals(alpha, 0) && equals(beta, 1)) return;
    int turn = (int)(threadIdx.x % WARP / WARP_PACKS);
    EACH_ITEM (p) {
        int own =
            (int)((item * WARPS + threadIdx.x / WARP) * WARP_PACKS + threadIdx.x % WARP_PACKS);
        int square = own / SQUARE_PACKS / p.vectors;
        int in_sheet = own * PACK - square * sheet_numbers(&p);
        bool exists = square < p.squares;

        pack sums;
        UNROLLED (e, PACK) sums.e[e] = zero();
        if (exists && !equals(alpha, 0)) sums = add_sheets(&p, square, turn, in_sheet);
        /* All four lanes get the pack's totals, and each keeps one. */
        number total = zero();
        UNROLLED (e, PACK) {
            number half = add(sums.e[e], from_lane_xor(sums.e[e], WARP_PACKS));
            number whole = add(half, from_lane_xor(half, 2 * WARP_PACKS));
            if (e == turn) total = whole;
        }

        int row = square * SQUARE + in_sheet % SQUARE + turn;
        int64_t at = row * p.y_row_step + in_sheet / SQUARE * p.y_vector_step;
        if (turn < PACK && row < p.order) p.y[at] = updated(alpha, total, beta, p.y, at);
    }
}
