/* A slice of the few rows: from global memory to a stage as they are, and from there to pieces.
 *
 * Each element is lifted, and is then cut into as many bf16 as hold it exactly: three for 32 bits,
 * two for f16, and otherwise one. Piece q of row i goes to line q m + i, where a region has m rows.
 * The tensor cores take each line for a row of its own. Terms beyond the last are zeros. The lines
 * of rows beyond the last are left as they are, since their sums are dropped. */
#pragma once

#include "cuda/instructions/copies.cuh"
#include "cuda/instructions/prefetches.cuh"
#include "cuda/kernels/tile/weights/decode.cuh"
#include "cuda/kernels/tile/weights/items.cuh"

enum { NO_ROW = 1 << 16 }; /* More than the terms of any slice */

typedef struct {
    const char *from; /* the feeder's first chunk of the next slice */
    int rank;         /* among the feeders of its row, or NO_ROW */
    int in_stage;     /* the offset of its row, from the first */
    int in_pieces;    /* likewise */
    /* The slices before this one are copied in whole chunks. */
    int first_ragged_slice;
} row_cursor;

/* Runs its statement for the feeder's part of `count` things that its row has in a slice. */
#define EACH_TURN(at, count, c, p)                                                                 \
    ROLLED (int at = (c)->rank; (at) < (count); (at) += 1 << (p)->of_rows.feeders_log2)

DEVICE int own_row(const weight_arguments *p) {
    return (int)threadIdx.x >> p->of_rows.feeders_log2;
}

DEVICE row_cursor row_cursor_of(const weight_arguments *p, const weight_item *item) {
    enum { STRIP_CHUNKS = STRIP_BYTES / ACCESS_BYTES };
    const row_copies *r = &p->of_rows;
    int row = own_row(p);
    unsigned rank = threadIdx.x - (row << r->feeders_log2);
    int64_t in_member = (item->top + row) * r->row_step + item->first_slice * r->slice_step +
                        rank / STRIP_CHUNKS * r->strip_step + rank % STRIP_CHUNKS * ACCESS_BYTES;
    return (row_cursor){.from = p->rows.elements.data + item->member * p->rows.stride + in_member,
                        .rank = row < item->rows ? (int)rank : NO_ROW,
                        .in_stage = row * r->chunks * ACCESS_BYTES,
                        .in_pieces = row * p->shared.piece_pitch,
                        .first_ragged_slice = r->are_gathered ? 0 : end_of_whole_slices(p, item)};
}

/* ---- To a stage ---- */

DEVICE void prefetch_rows(const weight_arguments *p, const weight_item *item, row_cursor c) {
    if (item->first_slice >= c.first_ragged_slice) return;
    EACH_TURN (chunk, p->of_rows.chunks, &c, p) {
        prefetch_sector(c.from);
        c.from += p->of_rows.turn_step;
    }
}

/* Of which only the first `bytes` are inside the row. `is_whole` is a constant. */
DEVICE void copy_row_chunks(bool is_whole, const weight_arguments *p, const row_cursor *c,
                            int bytes, char *row) {
    const char *from = c->from;
    EACH_TURN (chunk, p->of_rows.chunks, c, p) {
        int at = chunk * ACCESS_BYTES;
        if (is_whole)
            copy_async(ACCESS_BYTES, row + at, from);
        else
            copy_async_padded(ACCESS_BYTES, row + at, from, at_most(ACCESS_BYTES, bytes - at));
        from += p->of_rows.turn_step;
    }
}

/* For f32 without scales, in any layout. */
DEVICE void copy_row_words(const weight_arguments *p, const weight_item *item, const row_cursor *c,
                           int first_term, word *row) {
    const tile_view *view = &p->rows.elements;
    const word *data = (const word *)(view->data + item->member * p->rows.stride) +
                       index_along(&view->down, item->top + own_row(p));
    EACH_TURN (at, 1 << p->slice_terms_log2, c, p) {
        copy_async_padded(sizeof(word), row + at,
                          data + index_along(&view->across, first_term + at),
                          first_term + at < p->terms ? sizeof(word) : 0);
    }
}

/* Leaves the codes of the first `terms` in the row. `bits` is a constant. */
DEVICE void gather_codes(int bits, const weight_arguments *p, const tile_view *view,
                         const row_cursor *c, int first_term, int terms, word *row) {
    enum { IN_FLIGHT = 8 };
    int step = 1 << p->of_rows.feeders_log2;
    ROLLED (int first = c->rank; first < terms; first += IN_FLIGHT * step) {
        word codes[IN_FLIGHT];
        UNROLLED (turn, IN_FLIGHT) {
            int at = at_most(first + turn * step, terms - 1);
            codes[turn] = load_code(bits, view, index_of(view, 0, first_term + at));
        }
        UNROLLED (turn, IN_FLIGHT)
            if (first + turn * step < terms) row[first + turn * step] = codes[turn];
    }
}

/* For any other rows. They arrive as f32, with their scales applied. */
DEVICE void gather_row(const weight_arguments *p, const weight_item *item, const row_cursor *c,
                       int first_term, word *row) {
    int own = item->top + own_row(p);
    int terms = at_most(1 << p->slice_terms_log2, p->terms - first_term);
    tile_view view = view_from(p->rows.elements, own, 0);
    view.data += item->member * p->rows.stride;
    WITH_BITS (bits, view.type) gather_codes(bits, p, &view, c, first_term, terms, row);
    EACH_TURN (at, 1 << p->slice_terms_log2, c, p) {
        row[at] =
            at < terms ? as_word(value_of_factor(&p->rows, own, first_term + at, row[at])) : 0;
    }
}

DEVICE void copy_ragged_rows(const weight_arguments *p, const weight_item *item, int slice,
                             const row_cursor *c, char *row) {
    int first_term = slice << p->slice_terms_log2;
    if (!p->of_rows.are_gathered)
        copy_row_chunks(false, p, c, (p->terms - first_term) * (bits_of(p->of_rows.type) / 8), row);
    else if (p->rows.elements.type == TSR_F32 && !p->rows.scales.data)
        copy_row_words(p, item, c, first_term, (word *)row);
    else
        gather_row(p, item, c, first_term, (word *)row);
}

/* Does nothing beyond the item's last slice. */
DEVICE void copy_rows(const weight_arguments *p, const weight_item *item, int slice, row_cursor *c,
                      char *staged) {
    if (IS_USUAL(slice < c->first_ragged_slice))
        copy_row_chunks(true, p, c, 0, staged + c->in_stage);
    else if (slice < item->first_slice + item->slices)
        copy_ragged_rows(afresh(p, slice), item, slice, c, staged + c->in_stage);
    c->from += p->of_rows.slice_step;
}

/* ---- To pieces ---- */

/* A lane's `neighbours` terms come out of the weights in pairs, each of one term from the first
 * half of them and the same one from the second. This is the first term of pair w of a run. */
DEVICE int first_of_pair(int neighbours, int w) {
    return w / (neighbours / 2) * neighbours + w % (neighbours / 2);
}

enum { RUN_PAIRS = RUN / 2 };

/* bf16 is a piece already, and is lifted a pair at a time. */
DEVICE void lift_run(int neighbours, const run *codes, char *to) {
    word pairs[RUN_PAIRS];
    UNROLLED (w, RUN_PAIRS) {
        int low = first_of_pair(neighbours, w);
        int high = low + neighbours / 2;
        word pair = __byte_perm(codes->words[low / 2], codes->words[high / 2],
                                (low % 2 ? 0x32 : 0x10) | (high % 2 ? 0x7600 : 0x5400));
        pairs[w] = multiply_by_half(pair, power_of_two(LIFT), 1);
    }
    store_words(RUN_PAIRS, to, pairs);
}

DEVICE void cut_run(tsr_type type, int neighbours, const weight_arguments *p, const run *codes,
                    char *to) {
    const int most_pieces = type == TSR_F32 ? MOST_PIECES : type == TSR_F16 ? 2 : 1;
    float x[RUN];
    UNROLLED (e, RUN) {
        word code = code_in(bits_of(type), codes, e);
        x[e] = type == TSR_F16 ? value_of_f16(code) : as_floats(decode(type, code));
        x[e] *= 1 << LIFT;
    }
    word pairs[MOST_PIECES][RUN_PAIRS];
    UNROLLED (piece, most_pieces) {
        UNROLLED (w, RUN_PAIRS) {
            int low = first_of_pair(neighbours, w);
            pairs[piece][w] = pair_of(x[low], x[low + neighbours / 2]);
        }
        UNROLLED (e, RUN) x[e] = rest_of(x[e]);
    }
    /* Narrower rows that have been gathered are staged as f32 too. Their later pieces are zeros,
     * which go where the last real piece then overwrites them. */
    UNROLLED (from_last, most_pieces) {
        int piece = most_pieces - 1 - from_last;
        store_words(RUN_PAIRS, to + (piece ? p->shared.piece_offsets[piece] : 0), pairs[piece]);
    }
}

/* The first two arguments are constants. */
DEVICE void cut_runs(tsr_type type, int neighbours, const weight_arguments *p, const row_cursor *c,
                     const char *staged, char *pieces) {
    const int bits = bits_of(type);
    EACH_TURN (at, (1 << p->slice_terms_log2) / RUN, c, p) {
        run codes = load_words(words_in(bits, RUN), staged + c->in_stage + at * bits);
        char *to = pieces + c->in_pieces + at * ACCESS_BYTES;
        if (type == TSR_BF16)
            lift_run(neighbours, &codes, to);
        else
            cut_run(type, neighbours, p, &codes, to);
    }
}

/* `neighbours` is a constant. */
DEVICE void cut_for_neighbours(int neighbours, const weight_arguments *p, const row_cursor *c,
                               const char *staged, char *pieces) {
    tsr_type type = p->of_rows.type;
    if (type == TSR_F32)
        cut_runs(TSR_F32, neighbours, p, c, staged, pieces);
    else if (type == TSR_BF16)
        cut_runs(TSR_BF16, neighbours, p, c, staged, pieces);
    else if (type == TSR_F16)
        cut_runs(TSR_F16, neighbours, p, c, staged, pieces);
    else
        cut_runs(TSR_I8, neighbours, p, c, staged, pieces);
}

DEVICE void cut_rows(const weight_arguments *p, const row_cursor *c, const char *staged,
                     char *pieces) {
    if (p->of_rows.neighbours == 2)
        cut_for_neighbours(2, p, c, staged, pieces);
    else if (p->of_rows.neighbours == 4)
        cut_for_neighbours(4, p, c, staged, pieces);
    else
        cut_for_neighbours(8, p, c, staged, pieces);
}
