/* What a summing warp does for an item: it takes its share of each slice from shared memory,
 * through a decoder, to the tensor cores.
 *
 * The weights are the tensor cores' left matrix, in two fragments of 16 columns. The right one is a
 * band of pieces. Each format and each number of bands has a loop of its own, without a branch, so
 * that decoding and multiplying overlap. `f` and `bands` are constants throughout. */
#pragma once

#include "cuda/instructions/fragments.cuh"
#include "cuda/kernels/tile/weights/decode.cuh"
#include "cuda/kernels/tile/weights/items.cuh"

enum {
    OWN_COLUMNS = 4,
    OWN_PAIRS = 4, /* of terms, in a step */
    OWN_SUMS = 8,  /* in a band */
    MATRICES = 4,  /* in one load */
    STEP_PIECE_BYTES = STEP_TERMS * 2,
};

/* A lane's weights of one step, as bf16. */
typedef struct {
    word pairs[OWN_COLUMNS][OWN_PAIRS];
} step_weights;

typedef struct {
    /* Sum r is that of own column r / 2, and of the band's line 2 (lane % 4) + r % 2. */
    float of[MOST_BANDS][OWN_SUMS];
    /* If bit 7 of any byte is set, the sums may be wrong even though they are finite. */
    word doubts;
} lane_sums;

/* The shares lie across the region, and then follow each other along the terms. */
DEVICE int own_share(void) { return (int)(threadIdx.x / WARP) - FEEDING_WARPS; }

/* Where a lane finds its part of a slice, from the start of the weights, of the pieces and of the
 * multipliers. In a load of matrices, that is the row that it names. */
typedef struct {
    int weights; /* of its first load */
    int pieces[MOST_BANDS];
    int multipliers;
} lane_offsets;

/* Lanes beyond the last line of pieces repeat that one. */
DEVICE lane_offsets lane_offsets_of(weight_format f, int bands, const weight_arguments *p) {
    int lane = (int)(threadIdx.x % WARP);
    int along = own_share() >> p->across_log2;
    int first_step = along << pairs_log2(f);
    int first_column = (own_share() * SHARE_COLUMNS) & (region_columns(p) - 1);
    chunk_place first = {first_column + lane, along * SHARE_CHUNKS};
    if (f.by_terms) {
        first.line = first_step * STEP_TERMS + lane;
        first.chunk = first_column / RUN >> pairs_log2(f);
    }
    int group = p->of_scales.own_words ? own_share() * 8 + lane / 4 : 0;
    lane_offsets own = {.weights = offset_of_chunk(p->of_weights.shape, first),
                        .multipliers = group * OWN_COLUMNS * 2 << pairs_log2(f)};

    int neighbours = neighbouring_terms(f);
    int in_band = neighbours == 2 ? lane % BAND_LINES : lane / 4;
    int in_step = neighbours == 2 ? lane / BAND_LINES * ACCESS_BYTES : lane % 4 * neighbours * 2;
    UNROLLED (band, bands) {
        int line = at_most(band * BAND_LINES + in_band, p->region_rows * p->pieces - 1);
        own.pieces[band] = line * p->shared.piece_pitch + first_step * STEP_PIECE_BYTES + in_step;
    }
    return own;
}

/* In shared memory */
typedef struct {
    const char *table, *weights, *pieces, *multipliers;
} ready_slice;

/* ---- One share ---- */

/* Returns doubts. */
DEVICE word decode_step(weight_format f, const weight_arguments *p, const ready_slice *slice,
                        const lane_offsets *own, int step, step_weights *w) {
    const int loads = SHARE_CHUNKS >> pairs_log2(f);
    word doubts = 0;
    UNROLLED (load, loads) {
        word words[MATRICES];
        int number = step * loads + load;
        int offset = own->weights ^ (number == 0 ? 0 : p->of_weights.load_offsets[number]);
        load_matrices(MATRICES, f.by_terms, words, slice->weights + offset);
        UNROLLED (q, MATRICES) {
            word pairs[OWN_PAIRS];
            doubts |= decode_word(f.how, &p->fields, slice->table, words[q], pairs);
            UNROLLED (d, 1 << pairs_log2(f)) {
                int at = (load << pairs_log2(f)) + d;
                w->pairs[f.by_terms ? at : q][f.by_terms ? q : at] = pairs[d];
            }
        }
    }
    return doubts;
}

DEVICE void scale_weights(const char *multipliers, int step, step_weights *w) {
    run four = load_words(2, multipliers + step * OWN_COLUMNS * sizeof(uint16_t));
    UNROLLED (column, OWN_COLUMNS) {
        UNROLLED (i, OWN_PAIRS) {
            word *pair = &w->pairs[column][i];
            *pair = multiply_by_half(*pair, four.words[column / 2], column % 2);
        }
    }
}

/* f16 has 11 bits, so its weights are cut into two pieces of bf16. */
DEVICE void cut_weights(step_weights *first, step_weights *second) {
    UNROLLED (column, OWN_COLUMNS) {
        UNROLLED (i, OWN_PAIRS) {
            float low = value_of_f16(first->pairs[column][i]);
            float high = value_of_f16(first->pairs[column][i] >> 16);
            first->pairs[column][i] = pair_of(low, high);
            second->pairs[column][i] = pair_of(rest_of(low), rest_of(high));
        }
    }
}

/* The pieces that go with a lane's terms of a step. */
DEVICE void load_pieces(weight_format f, const char *from, word pairs[OWN_PAIRS]) {
    const int neighbours = neighbouring_terms(f);
    if (neighbours == 2) {
        load_matrices(MATRICES, false, pairs, from);
        return;
    }
    UNROLLED (load, RUN / neighbours) {
        run loaded = load_words(neighbours / 2, from + load * STEP_PIECE_BYTES / 2);
        UNROLLED (w, neighbours / 2) pairs[load * 2 + w] = loaded.words[w];
    }
}

DEVICE void add_band(const step_weights *w, const word pieces[OWN_PAIRS], float sums[OWN_SUMS]) {
    UNROLLED (half, 2) {
        UNROLLED (fragment, 2) {
            word left[4];
            UNROLLED (r, 4) left[r] = w->pairs[2 * fragment + r % 2][2 * half + r / 2];
            multiply_bf16(sums + 4 * fragment, left, pieces + 2 * half);
        }
    }
}

DEVICE void add_share(weight_format f, int bands, const weight_arguments *p,
                      const ready_slice *slice, const lane_offsets *own, lane_sums *sums) {
    UNROLLED (step, 1 << pairs_log2(f)) {
        step_weights w[2];
        sums->doubts |= decode_step(f, p, slice, own, step, &w[0]);
        if (weight_bits(f) < 16) scale_weights(slice->multipliers + own->multipliers, step, &w[0]);
        if (f.how == F16_HALVES) cut_weights(&w[0], &w[1]);
        UNROLLED (band, bands) {
            word pieces[OWN_PAIRS];
            load_pieces(f, slice->pieces + own->pieces[band] + step * STEP_PIECE_BYTES, pieces);
            UNROLLED (piece, f.how == F16_HALVES ? 2 : 1)
                add_band(&w[piece], pieces, sums->of[band]);
        }
    }
}

/* ---- Two factors of i8 ----
 *
 * Their sums are whole numbers, which f32 holds up to 2^24. Before they can reach that, they move
 * on to sums of i32. In the end the lane's sums have the bits of those. */

enum {
    INTEGER_BANDS = MOST_REGION_ROWS / BAND_LINES,
    EXACT_SLICES = 8, /* A share has 2^6 terms, each of at most 2^14. */
};

DEVICE void move_to_integers(int bands, bool is_last, lane_sums *sums,
                             word totals[INTEGER_BANDS][OWN_SUMS]) {
    UNROLLED (band, bands) {
        UNROLLED (r, OWN_SUMS) {
            totals[band][r] += (word)(int32_t)sums->of[band][r];
            sums->of[band][r] = as_floats(is_last ? totals[band][r] : 0);
        }
    }
}

/* ---- All the slices ---- */

DEVICE void add_slices(weight_format f, int bands, const weight_arguments *p, int slices,
                       const char *shared, lane_sums *sums) {
    const weight_staging *s = &p->shared;
    const bool may_be_integers = f.how == INTEGER_BYTES && bands <= INTEGER_BANDS;
    word totals[INTEGER_BANDS][OWN_SUMS] = {{0}};
    const lane_offsets own = lane_offsets_of(f, bands, p);
    meet_all_warps(); /* The feeders prepare the first slice. */
    admit_next_kernel();

    int stage = s->first_stage;
    ROLLED (int i = 0; i < slices; i++) {
        meet_all_warps();
        stage = next_stage(s, stage);
        int turn = i & 1;
        ready_slice slice = {.table = shared,
                             .weights = shared + stage,
                             .pieces = shared + s->pieces + turn * s->pieces_bytes,
                             .multipliers = shared + s->multipliers + turn * s->multipliers_bytes};
        add_share(f, bands, p, &slice, &own, sums);
        if (may_be_integers && p->in_integers && ((i + 1) % EXACT_SLICES == 0 || i + 1 == slices))
            move_to_integers(bands, i + 1 == slices, sums, totals);
    }
}

/* `most_bands` is a constant. Five bands take as long as six. */
DEVICE void sum_item(int most_bands, const weight_arguments *p, int slices, const char *shared,
                     lane_sums *sums) {
    int bands = p->bands == MOST_BANDS - 1 ? MOST_BANDS : p->bands;
#define ADD_SLICES(count, how, by_terms)                                                           \
    case ((count)*8 + (how)) * 2 + (by_terms):                                                     \
        if (((count) <= MOST_LIGHT_BANDS) == (most_bands == MOST_LIGHT_BANDS))                     \
            add_slices((weight_format){how, by_terms}, count, p, slices, shared, sums);            \
        break;
#define EITHER_WAY(count, how) ADD_SLICES(count, how, false) ADD_SLICES(count, how, true)
#define EACH_DECODER(count)                                                                        \
    EITHER_WAY(count, NIBBLES)                                                                     \
    EITHER_WAY(count, FLOAT_BYTES)                                                                 \
    EITHER_WAY(count, INTEGER_BYTES)                                                               \
    EITHER_WAY(count, TABLED_BYTES)                                                                \
    EITHER_WAY(count, BF16_HALVES)                                                                 \
    EITHER_WAY(count, F16_HALVES)
    switch ((bands * 8 + p->format.how) * 2 + p->format.by_terms) {
        EACH_DECODER(1)
        EACH_DECODER(2)
        EACH_DECODER(3)
        EACH_DECODER(4)
        EACH_DECODER(MOST_BANDS)
    default: break;
    }
}
