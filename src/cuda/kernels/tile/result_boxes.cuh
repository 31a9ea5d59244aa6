/* From wgmma's registers to C by the copy engine, for results that need nothing but alpha.
 *
 * A warp rounds its sums into boxes of 16 lines of 128 bytes, and has room for two. The engine
 * takes one to C while the warp fills the other, and the last two while it multiplies the next
 * region. It also drops whatever lies outside C. */
#pragma once

#include "cuda/instructions/boxes.cuh"
#include "cuda/kernels/tile/sheets.cuh"

#if FOR_HOPPER

enum {
    MOST_SHEETS = MOST_GROUP_COLUMNS / SHEET_COLUMNS,
    RESULT_BOX_BYTES = SHEET_ROWS * SLICE_BYTES,
};
static_assert(2 * RESULT_BOX_BYTES == SHEET_BYTES, "two boxes have the room of one sheet");

/* `type` is a constant here and below. The sums are those of the box, as wgmma leaves them. */
DEVICE void fill_box(tsr_type type, scalar_words s, const word *sums, char *box) {
    int lane = threadIdx.x % WARP;
    int bytes = bits_of(type) / 8;
    int first = lane / 4 * SLICE_BYTES + (lane % 4 * 2 * bytes ^ lane / 4 * ACCESS_BYTES);
    UNROLLED (pair, SLICE_BYTES / bytes / 4) {
        char *to =
            box + (first ^ pair / 2 * FRAGMENT_COLUMNS * bytes) + pair % 2 * RESULT_BOX_BYTES / 2;
        word x[2];
        UNROLLED (e, 2) x[e] = plain_result(type, s, sums[2 * pair + e]);
        if (bytes == 4)
            store_words(2, to, x);
        else
            *(word *)to = rounded_pair(type, x);
    }
}

/* A region may have an odd number of boxes, so its first waits for all that came before. */
DEVICE void store_boxes(tsr_type type, const group_arguments *p, scalar_words s, const region *r,
                        const word *sums, char *room) {
    int bytes = bits_of(type) / 8;
    int box_columns = SLICE_BYTES / bytes;
    UNROLLED (number, MOST_GROUP_COLUMNS / box_columns) {
        if (number * box_columns >= p->columns) break;
        char *box = room + number % 2 * RESULT_BOX_BYTES;
        if (is_elected()) await_stores(number == 0 ? 0 : 1);
        __syncwarp();
        fill_box(type, s, sums + number * box_columns / 2, box);
        publish_to_engine();
        __syncwarp();
        const int corner[MAP_RANK] = {(int)r->left * bytes + number * SLICE_BYTES, (int)r->top, 0,
                                      (int)r->matrix};
        if (is_elected()) store_box(&p->of_results, corner, box);
    }
}

/* The warp's sums start at r's corner. */
DEVICE void deliver_boxes(const group_arguments *p, scalar_words s, const region *r,
                          const word *sums, char *room) {
    switch (p->plan.results.c.view.type) {
    case TSR_F16: store_boxes(TSR_F16, p, s, r, sums, room); break;
    case TSR_BF16: store_boxes(TSR_BF16, p, s, r, sums, room); break;
    case TSR_F32: store_boxes(TSR_F32, p, s, r, sums, room); break;
    default: store_boxes(TSR_I32, p, s, r, sums, room); break;
    }
}

#endif
