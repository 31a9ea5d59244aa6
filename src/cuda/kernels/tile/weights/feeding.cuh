/* What the feeders do for an item. The rows and the scales travel one slice ahead of their weights,
 * since they have to be prepared. While the other warps sum slice i, the feeders
 *
 *     copy       the weights of slice i + stages - 1, and the rows and scales of the one after that
 *     prepare    the pieces and the multipliers of slice i + 1
 */
#pragma once

#include "cuda/kernels/tile/weights/copies.cuh"
#include "cuda/kernels/tile/weights/rows.cuh"
#include "cuda/kernels/tile/weights/scales.cuh"

/* Waits for the oldest stage. The instruction takes only a constant. */
DEVICE void await_stage(int stages) {
    static_assert(FEWEST_STAGES == 2 && MOST_STAGES == 5, "each number has its branch");
    if (stages == 5)
        await_copies(3);
    else if (stages == 4)
        await_copies(2);
    else if (stages == 3)
        await_copies(1);
    else
        await_copies(0);
}

typedef struct {
    weight_cursor weights;
    row_cursor rows;
    scale_cursor scales[MOST_SCALE_WORDS];
} feeder_cursors;

/* Also asks the L2 cache for what the item begins with. */
DEVICE feeder_cursors cursors_of(const weight_arguments *p, const weight_item *item) {
    feeder_cursors c = {weight_cursor_of(p, item), row_cursor_of(p, item), {{NULL, 0, 0}}};
    prefetch_rows(p, item, c.rows);
    prefetch_weights(p, item, c.weights);
    UNROLLED (own, MOST_SCALE_WORDS) {
        if (own >= p->of_scales.own_words) break;
        c.scales[own] = scale_cursor_of(p, item, number_of_word(own));
        if (item->first_slice < c.scales[own].first_ragged_slice)
            prefetch_sector(c.scales[own].from);
    }
    return c;
}

/* A stage takes the weights of this slice, if the item has one, and the rest of the next. */
DEVICE void fill_stage(const weight_arguments *p, const weight_item *item, int slice,
                       feeder_cursors *c, char *stage) {
    if (slice >= item->first_slice) copy_weights(p, item, slice, &c->weights, stage);
    copy_rows(p, item, slice + 1, &c->rows, stage + WEIGHT_SLICE_BYTES);
    word *scales = (word *)(stage + p->shared.scales_in_stage);
    UNROLLED (own, MOST_SCALE_WORDS) {
        if (own >= p->of_scales.own_words) break;
        copy_scales(p, item, slice + 1, number_of_word(own), &c->scales[own], scales);
    }
    commit_copies();
}

/* Returns which of the feeder's multipliers are 0. */
DEVICE word prepare_slice(const weight_arguments *p, const feeder_cursors *c, const char *stage,
                          int turn, char *shared) {
    const weight_staging *s = &p->shared;
    const word *scales = (const word *)(stage + s->scales_in_stage);
    word codes[MOST_SCALE_WORDS] = {0};
    UNROLLED (own, MOST_SCALE_WORDS) {
        if (own >= p->of_scales.own_words) break;
        codes[own] = scales[number_of_word(own)];
    }
    cut_rows(p, &c->rows, stage + WEIGHT_SLICE_BYTES, shared + s->pieces + turn * s->pieces_bytes);
    char *multipliers = shared + s->multipliers + turn * s->multipliers_bytes;
    word zeros = 0;
    UNROLLED (own, MOST_SCALE_WORDS) {
        if (own >= p->of_scales.own_words) break;
        zeros |= make_multipliers(p, codes[own], multipliers + c->scales[own].multiplier)
                 << own * SCALES_IN_WORD;
    }
    return zeros;
}

DEVICE void feed_item(const weight_arguments *p, const weight_item *item, char *shared) {
    const weight_staging *s = &p->shared;
    feeder_cursors c = cursors_of(p, item);
    item_troubles *troubles = troubles_in(p, shared);
    if (threadIdx.x < sizeof *troubles / sizeof(word)) ((word *)troubles)[threadIdx.x] = 0;
    make_plain_multipliers(p, shared + s->multipliers);
    await_earlier_kernels();
    admit_next_kernel();

    int stage = s->first_stage;
    word zeros = 0;
    /* The first rounds only copy. The very first has no weights, but slice 0's rows and scales. */
    ROLLED (int i = -s->stages; i < item->slices; i++) {
        if (i >= -1) {
            await_stage(s->stages);
            meet_all_warps();
        }
        fill_stage(p, item, item->first_slice + i + s->stages - 1, &c, shared + stage);
        stage = next_stage(s, stage);
        if (!IS_USUAL(zeros == 0)) find_lost_weights(afresh(p, i), zeros, shared + stage, troubles);
        if (i >= -1 && i + 1 < item->slices)
            zeros = prepare_slice(p, &c, shared + stage, (i + 1) & 1, shared);
    }
    meet_all_warps(); /* The stages are free for the sums. */
}
