/* A slice of the weights, on its way from global to shared memory. A feeder has OWN_CHUNKS chunks,
 * which are FEEDERS chunks apart. What lies outside the weights gets code 0. */
#pragma once

#include "cuda/instructions/copies.cuh"
#include "cuda/instructions/prefetches.cuh"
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

/* ---- Misaligned weights ----
 *
 * A chunk is shifted out of the five aligned words that cover it. Those loads are waited for at
 * once, so the same chunk of the next slice is prefetched. */

enum { CHUNK_WORDS = ACCESS_BYTES / 4, COVERING_WORDS = CHUNK_WORDS + 1 };

/* Keeps the `held` bits from bit `shift` on. */
DEVICE void store_shifted(const word *covering, int shift, int held, char *to) {
    word words[CHUNK_WORDS];
    UNROLLED (w, CHUNK_WORDS) {
        word mask = (word)(((uint64_t)1 << at_most(WORD_BITS, held - w * WORD_BITS)) - 1);
        words[w] = __funnelshift_r(covering[w], covering[w + 1], shift) & mask;
    }
    store_words(CHUNK_WORDS, to, words);
}

/* For a feeder whose chunks are whole, and whose words are all inside the operand. The chunks start
 * `skipped` bits into a byte. */
DEVICE void shift_whole_chunks(const weight_copies *w, const weight_cursor *c, int skipped,
                               bool prefetches, char *stage) {
    enum { IN_FLIGHT = 4 };
    ROLLED (int first = 0; first < OWN_CHUNKS; first += IN_FLIGHT) {
        word covering[IN_FLIGHT][COVERING_WORDS];
        int shifts[IN_FLIGHT];
        UNROLLED (turn, IN_FLIGHT) {
            const char *from = c->from + w->chunk_offsets[first + turn];
            int before = (int)((uintptr_t)from % sizeof(word));
            shifts[turn] = 8 * before + skipped;
            UNROLLED (e, COVERING_WORDS) covering[turn][e] = ((const word *)(from - before))[e];
            if (prefetches) prefetch_sector(from + w->slice_step);
        }
        UNROLLED (turn, IN_FLIGHT) {
            char *to = room_for_chunk(c, stage + first * FEEDERS * ACCESS_BYTES, turn);
            store_shifted(covering[turn], shifts[turn], ACCESS_BITS, to);
        }
    }
}

/* For any chunk. At the two ends of the operand, the words are made up of bytes. */
DEVICE void shift_chunk(const char *data, int64_t extent, int64_t first_bit, int held, char *to) {
    int shift = (int)(((uintptr_t)data * 8 + first_bit) % WORD_BITS);
    int64_t start = (first_bit - shift) >> 3;
    int64_t end = start + COVERING_WORDS * (int64_t)sizeof(word);
    word covering[COVERING_WORDS] = {0};
    if (held > 0 && start >= 0 && end <= extent) {
        UNROLLED (w, COVERING_WORDS) covering[w] = ((const word *)(data + start))[w];
    } else if (held > 0) {
        ROLLED (int64_t at = start; at < end; at++) {
            word byte = at >= 0 && at < extent ? (uint8_t)data[at] : 0;
            UNROLLED (w, COVERING_WORDS) {
                word later = w < CHUNK_WORDS ? covering[w + 1] : byte;
                covering[w] = __funnelshift_r(covering[w], later, 8);
            }
        }
    }
    store_shifted(covering, shift, held, to);
}

DEVICE void shift_slice(const weight_arguments *p, int member, position first,
                        const weight_cursor *c, char *stage) {
    const weight_copies *w = &p->of_weights;
    const operand *o = &w->elements;
    const char *data = o->view.data + member * p->weights.stride;
    int bits = weight_bits(p->format);
    int chunk_length = RUN << pairs_log2(p->format);
    int skipped = bits == 4 ? (int)(first.i & o->view.down.step & 1) * 4 : 0;
    /* The feeder's last chunk is its farthest in line, in place and in address. */
    chunk_place last = w->chunk_places[OWN_CHUNKS - 1];
    int64_t start = c->from - data;
    int64_t end = start + w->chunk_offsets[OWN_CHUNKS - 1] + COVERING_WORDS * (int64_t)sizeof(word);
    bool are_whole =
        first.i + last.line < o->lines && first.j + (last.chunk + 1) * chunk_length <= o->length;
    if (are_whole && start >= (int64_t)sizeof(word) && end <= w->extent) {
        shift_whole_chunks(w, c, skipped, end + w->slice_step <= w->extent, stage);
        return;
    }
    ROLLED (int turn = 0; turn < OWN_CHUNKS; turn++) {
        chunk_place at = w->chunk_places[turn];
        int remaining = (int)(o->length - first.j) - at.chunk * chunk_length;
        int held = first.i + at.line < o->lines ? at_most(chunk_length, remaining) : 0;
        shift_chunk(data, w->extent, (start + w->chunk_offsets[turn]) * 8 + skipped, held * bits,
                    room_for_chunk(c, stage, turn));
    }
}

/* ---- Any weights ---- */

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
            shift_slice(afresh(p, slice), item->member, first, c, stage);
    }
    c->from += w->slice_step;
}
