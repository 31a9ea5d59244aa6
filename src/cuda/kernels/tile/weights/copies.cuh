/* A slice of the weights, on its way from global to shared memory. A feeder has OWN_CHUNKS chunks,
 * which are FEEDERS chunks apart. What lies outside the weights gets code 0. */
#pragma once

#include "cuda/instructions/cache_hints.cuh"
#include "cuda/instructions/copies.cuh"
#include "cuda/kernels/tile/weights/items.cuh"

typedef struct {
    const char *from; /* the feeder's first chunk of the next slice */
    int to[2];        /* of its first two chunks in a stage. The others follow at even steps. */
    /* The slices before this one are aligned, and have all their columns and terms. */
    int first_ragged_slice;
} weight_cursor;

/* The line, and the place in that line, at which the feeder's first chunk of a slice starts. */
DEVICE position first_chunk_of(const weight_arguments *p, const weight_item *item, int slice) {
    chunk_place own = place_of_chunk(p->of_weights.shape, (int)threadIdx.x);
    int place = own.chunk * RUN << pairs_log2(p->format);
    int term = slice << p->slice_terms_log2;
    if (p->format.by_terms) return (position){term + own.line, item->left + place};
    return (position){item->left + own.line, term + place};
}

DEVICE weight_cursor weight_cursor_of(const weight_arguments *p, const weight_item *item) {
    const weight_copies *w = &p->of_weights;
    position at = first_chunk_of(p, item, item->first_slice);
    int64_t in_member = index_of(&w->elements.view, at.i, at.j) * 2 >> pairs_log2(p->format);
    bool can_be_whole = w->is_aligned && item->left + region_columns(p) <= p->weights.rows;
    weight_cursor c = {.from = w->elements.view.data + item->member * p->weights.stride + in_member,
                       .first_ragged_slice = can_be_whole ? end_of_whole_slices(p, item) : 0};
    UNROLLED (turn, 2) {
        chunk_place own = place_of_chunk(w->shape, (int)threadIdx.x + turn * FEEDERS);
        c.to[turn] = (int)opaque_32(offset_of_chunk(w->shape, own));
    }
    return c;
}

DEVICE char *room_for_chunk(const weight_cursor *c, char *stage, int turn) {
    return stage + (turn % 2 ? c->to[1] : c->to[0]) + turn / 2 * 2 * FEEDERS * ACCESS_BYTES;
}

/* Those of a wave of blocks fill a small part of the L2 cache, and take about as long to read as a
 * launch takes to follow another. */
enum { EARLY_SLICES = 4 };

DEVICE void prefetch_weights(const weight_arguments *p, const weight_item *item, weight_cursor c) {
    const weight_copies *w = &p->of_weights;
    int slices = at_most(EARLY_SLICES, c.first_ragged_slice - item->first_slice);
    ROLLED (int slice = 0; slice < slices; slice++) {
        UNROLLED (turn, OWN_CHUNKS) prefetch_sector(c.from + w->chunk_offsets[turn]);
        c.from += w->slice_step;
    }
}

/* Half a byte beyond the end of a line may come along. It is a finite number, and is either in a
 * column that is dropped, or meets zeros in the rows. */
DEVICE void copy_ragged_slice(const weight_arguments *p, position first, const weight_cursor *c,
                              char *stage) {
    const weight_copies *w = &p->of_weights;
    int lines = (int)(w->elements.lines - first.i);
    int bytes = ((int)(w->elements.length - first.j) * 2 + 2 * (p->format.how == NIBBLES)) >>
                pairs_log2(p->format);
    UNROLLED (turn, OWN_CHUNKS) {
        chunk_place at = w->chunk_places[turn];
        int held = at.line < lines ? at_most(ACCESS_BYTES, bytes - at.chunk * ACCESS_BYTES) : 0;
        copy_async_padded(ACCESS_BYTES, room_for_chunk(c, stage, turn),
                          c->from + w->chunk_offsets[turn], held);
    }
}

/* Takes `held` bits from any address, by shifting the five aligned words that cover a chunk. At the
 * two ends of the operand those may be outside it, so there the words are made up of bytes. */
DEVICE void gather_chunk(const char *data, int64_t extent, int64_t first_bit, int held, word *to) {
    enum { COVERING = ACCESS_BYTES / 4 + 1 };
    int shift = (int)(((uintptr_t)data * 8 + first_bit) % WORD_BITS);
    int64_t start = (first_bit - shift) >> 3;
    word covering[COVERING] = {0};
    if (start >= 0 && start + 4 * COVERING <= extent) {
        UNROLLED (w, COVERING) covering[w] = ((const word *)(data + start))[w];
    } else if (held > 0) {
        ROLLED (int64_t at = start; at < start + 4 * COVERING; at++) {
            word byte = at >= 0 && at < extent ? (uint8_t)data[at] : 0;
            UNROLLED (w, COVERING)
                covering[w] =
                    __funnelshift_r(covering[w], w + 1 < COVERING ? covering[w + 1] : byte, 8);
        }
    }
    word words[COVERING - 1];
    UNROLLED (w, COVERING - 1) {
        int kept = at_most(WORD_BITS, held - w * WORD_BITS);
        word mask = (word)(((uint64_t)1 << kept) - 1);
        words[w] = __funnelshift_r(covering[w], covering[w + 1], shift) & mask;
    }
    store_words(COVERING - 1, to, words);
}

/* For misaligned weights. These loads are waited for at once, so the next slice is prefetched. */
DEVICE void gather_slice(const weight_arguments *p, int member, position first,
                         const weight_cursor *c, char *stage) {
    const weight_copies *w = &p->of_weights;
    const operand *o = &w->elements;
    const char *data = o->view.data + member * p->weights.stride;
    int bits = weight_bits(p->format);
    int chunk_length = RUN << pairs_log2(p->format);
    ROLLED (int turn = 0; turn < OWN_CHUNKS; turn++) {
        position at = {first.i + w->chunk_places[turn].line,
                       first.j + w->chunk_places[turn].chunk * chunk_length};
        int held = at.i < o->lines ? at_most(chunk_length, (int)(o->length - at.j)) : 0;
        int64_t first_bit = (at.i * o->view.down.step + index_along(&o->view.across, at.j)) * bits;
        int64_t ahead = (first_bit >> 3) + w->slice_step;
        if (ahead < w->extent) prefetch_sector(data + ahead);
        gather_chunk(data, w->extent, first_bit, held * bits,
                     (word *)room_for_chunk(c, stage, turn));
    }
}

/* Does nothing beyond the item's last slice. */
DEVICE void copy_weights(const weight_arguments *p, const weight_item *item, int slice,
                         weight_cursor *c, char *stage) {
    const weight_copies *w = &p->of_weights;
    if (IS_USUAL(slice < c->first_ragged_slice)) {
        UNROLLED (turn, OWN_CHUNKS)
            copy_async(ACCESS_BYTES, room_for_chunk(c, stage, turn),
                       turn == 0 ? c->from : c->from + w->chunk_offsets[turn]);
    } else if (slice < item->first_slice + item->slices) {
        position first = first_chunk_of(afresh(p, slice), item, slice);
        if (w->is_aligned)
            copy_ragged_slice(p, first, c, stage);
        else
            gather_slice(afresh(p, slice), item->member, first, c, stage);
    }
    c->from += w->slice_step;
}
