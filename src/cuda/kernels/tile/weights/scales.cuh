/* A slice of the weights' block scales: from global memory to a stage, and on to multipliers.
 *
 * A multiplier is the bf16 that turns a decoded weight into weight * scale / 2^LIFT.
 * That product is exact if the scale is from 2^-95 to 2^17. A larger scale gets the multiplier NaN,
 * which sends its column the careful way. A smaller one gets 0. That is right for a block of zeros,
 * which has the least scale of all, and any other block is found out by find_lost_weights(). */
#pragma once

#include "cuda/instructions/copies.cuh"
#include "cuda/kernels/tile/weights/decode.cuh"
#include "cuda/kernels/tile/weights/items.cuh"

enum {
    /* As codes of e8m0. hif8's least number is 2^-22, and bf16's is 2^-133. */
    LEAST_QUICK_SCALE = F32_BIAS - 133 + 22 + LIFT,
    /* The greatest deficit is 126, and bf16's greatest power of two is 2^127. */
    GREATEST_QUICK_SCALE = F32_BIAS + 127 - 126 + LIFT,
};

DEVICE word multiplier_of(int deficit, word scale) {
    if (scale > GREATEST_QUICK_SCALE) return F32_NAN >> 16;
    return scale < LEAST_QUICK_SCALE ? 0 : (scale + deficit - LIFT) << BF16_MANTISSA;
}

typedef struct {
    int column, step;
} scale_place;

/* Of a feeder's word in the slice. */
DEVICE int number_of_word(int own) { return (int)threadIdx.x + own * FEEDERS; }

/* Of scale e of a word of a slice. Neighbouring words lie side by side where the layout allows. */
DEVICE scale_place place_of_scale(const weight_arguments *p, int number, int e) {
    int steps_log2 = p->of_scales.steps_log2;
    if (1 << steps_log2 == SCALES_IN_WORD) {
        int along_log2 = p->slice_terms_log2 - 7; /* A word has the scales of 2^7 terms. */
        int along = number & ((1 << along_log2) - 1);
        return (scale_place){number >> along_log2, along * SCALES_IN_WORD + e};
    }
    int column = (number * SCALES_IN_WORD + e) >> steps_log2;
    int step = column >> (SHARE_COLUMNS_LOG2 + p->across_log2) << steps_log2;
    return (scale_place){column & (region_columns(p) - 1), step + (e & steps_log2)};
}

/* A feeder has one of these for each of its words. */
typedef struct {
    const char *from; /* in the next slice */
    int multiplier;   /* the offset of its first */
    /* In the slices before this one, the word is aligned and inside the scales. */
    int first_ragged_slice;
} scale_cursor;

DEVICE scale_cursor scale_cursor_of(const weight_arguments *p, const weight_item *item,
                                    int number) {
    const tile_view *scales = &p->weights.scales;
    scale_place own = place_of_scale(p, number, 0);
    int column = item->left + own.column;
    int first_step = (item->first_slice << p->slice_terms_log2) / STEP_TERMS;
    int own_columns = SCALES_IN_WORD >> p->of_scales.steps_log2;
    bool can_be_whole = p->of_scales.are_aligned && column + own_columns <= p->weights.rows;
    int multiplier = offset_of_multiplier(p->format, p->across_log2, own.column, own.step);
    return (scale_cursor){.from = scales->data + index_of(scales, column, first_step + own.step),
                          .multiplier = (int)opaque_32(multiplier),
                          .first_ragged_slice = can_be_whole ? end_of_whole_slices(p, item) : 0};
}

/* What lies outside the scales counts as 1. */
DEVICE word gather_scales(const weight_arguments *p, const weight_item *item, int slice, int number,
                          const char *from) {
    word codes = 0;
    UNROLLED (e, SCALES_IN_WORD) {
        scale_place at = place_of_scale(p, number, e);
        bool is_inside = item->left + at.column < p->weights.rows &&
                         (slice << p->slice_terms_log2) + at.step * STEP_TERMS < p->terms;
        codes |= (is_inside ? (uint8_t)from[e] : (word)F32_BIAS) << 8 * e;
    }
    return codes;
}

/* Does nothing beyond the item's last slice. */
DEVICE void copy_scales(const weight_arguments *p, const weight_item *item, int slice, int number,
                        scale_cursor *c, word *staged) {
    if (IS_USUAL(slice < c->first_ragged_slice))
        copy_async(sizeof(word), staged + number, c->from);
    else if (slice < item->first_slice + item->slices)
        staged[number] = gather_scales(afresh(p, slice), item, slice, number, c->from);
    const scale_copies *s = &p->of_scales;
    c->from += (slice + 1) & s->last_in_strip ? s->step_in_strip : s->step_to_strip;
}

/* Whether all four are quick. Any other byte leaves bit 7 set in one of the two differences, and
 * a borrow or a carry can only come from such a byte. */
DEVICE bool are_quick_scales(word codes) {
    word above_least = codes - in_all_bytes(LEAST_QUICK_SCALE);
    word headroom = in_all_bytes(GREATEST_QUICK_SCALE) - codes;
    return ((above_least | headroom) & in_all_bytes(0x80)) == 0;
}

/* Returns a bit for each of the word's multipliers that is 0. */
DEVICE word make_multipliers(const weight_arguments *p, word codes, char *to) {
    const int *offsets = p->of_scales.multiplier_offsets;
    if (IS_USUAL(are_quick_scales(codes))) {
        word exponents = codes + in_all_bytes(1) * (word)(p->fields.deficit - LIFT);
        UNROLLED (e, SCALES_IN_WORD) {
            word exponent = __byte_perm(exponents, 0, 0x4440 + e);
            *(uint16_t *)(to + offsets[e]) = (uint16_t)(exponent << BF16_MANTISSA);
        }
        return 0;
    }
    word zeros = 0;
    ROLLED (int e = 0; e < SCALES_IN_WORD; e++) {
        word multiplier = multiplier_of(p->fields.deficit, codes >> 8 * e & 0xff);
        *(uint16_t *)(to + offsets[e]) = (uint16_t)multiplier;
        zeros |= (word)(multiplier == 0) << e;
    }
    return zeros;
}

/* Without scales, all lanes share the multipliers of one. */
DEVICE void make_plain_multipliers(const weight_arguments *p, char *to) {
    if (!p->of_scales.own_words && threadIdx.x < LANE_MULTIPLIERS)
        ((uint16_t *)to)[threadIdx.x] = (uint16_t)multiplier_of(p->fields.deficit, F32_BIAS);
}

/* Whether the weights that one scale has in a stage are all zero. */
DEVICE bool is_zero_block(const weight_arguments *p, const char *weights, scale_place at) {
    int bits = weight_bits(p->format);
    bool by_terms = p->format.by_terms;
    int line = by_terms ? at.step * STEP_TERMS : at.column;
    int bit = (by_terms ? at.column : at.step * STEP_TERMS) * bits;
    word own = by_terms ? ((1U << bits) - 1) << bit % WORD_BITS : ~0U;
    word found = 0;
    ROLLED (int w = 0; w < (by_terms ? STEP_TERMS : words_in(bits, STEP_TERMS)); w++) {
        unsigned along = (unsigned)bit / WORD_BITS + (by_terms ? 0 : w);
        chunk_place chunk = {line + (by_terms ? w : 0), (int)(along / 4)};
        found |= ((const word *)(weights + offset_of_chunk(p->of_weights.shape, chunk)))[along % 4];
    }
    return (found & own & p->fields.sizes) == 0;
}

/* Marks each column in which a multiplier of 0 meets a weight that is not. `zeros` has
 * SCALES_IN_WORD bits for each of the feeder's words. */
DEVICE void find_lost_weights(const weight_arguments *p, word zeros, const char *weights,
                              item_troubles *troubles) {
    ROLLED (; zeros; zeros &= zeros - 1) {
        int bit = __ffs((int)zeros) - 1;
        scale_place at =
            place_of_scale(p, number_of_word(bit / SCALES_IN_WORD), bit % SCALES_IN_WORD);
        if (is_zero_block(p, weights, at)) continue;
        troubles->is_lost[at.column] = true;
        troubles->are_any = true;
    }
}
