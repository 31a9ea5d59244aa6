/* From the lanes' sums to an item's totals, which lie in shared memory as they will in C. */
#pragma once

#include "cuda/kernels/tile/weights/summing.cuh"

/* Each warp that follows another along the terms has a matrix of its own, with the pieces' lines
 * and the columns by their seats. `most_bands` is a constant. */
DEVICE void store_warp_sums(int most_bands, const weight_arguments *p, const lane_sums *sums,
                            char *shared) {
    float *matrices = (float *)(shared + p->shared.first_stage);
    int lane = (int)(threadIdx.x % WARP);
    int first_seat = lane / 4 * 4; /* which is also the first lane that has those columns */
    int lines = p->region_rows * p->pieces;
    int pitch = pitch_of_warp_sums(p->across_log2);
    float *own = matrices + (own_share() >> p->across_log2) * lines * pitch +
                 ((own_share() * SHARE_COLUMNS) & (region_columns(p) - 1)) + first_seat;
    unsigned doubting = __ballot_sync(ALL_LANES, (sums->doubts & in_all_bytes(0x80)) != 0);
    /* With these bits set, any number is a NaN, and so goes the careful way. */
    word poison = doubting >> first_seat & 0xf ? F32_NAN : 0;
    meet_all_warps(); /* The last slice is used up. */
    UNROLLED (band, most_bands) {
        UNROLLED (odd, 2) {
            word four[OWN_COLUMNS];
            UNROLLED (column, OWN_COLUMNS)
                four[column] = as_word(sums->of[band][2 * column + odd]) | poison;
            int line = band * BAND_LINES + 2 * (lane % 4) + odd;
            if (line < lines) store_words(OWN_COLUMNS, own + line * pitch, four);
        }
    }
}

/* `in_integers` is a constant. */
DEVICE word sum_of_parts(bool in_integers, const word *first, int parts, int step) {
    enum { AT_ONCE = 4 };
    word total = 0;
    ROLLED (int part = 0; part < parts; part += AT_ONCE) {
        word x[AT_ONCE];
        UNROLLED (e, AT_ONCE) x[e] = part + e < parts ? first[(part + e) * step] : 0;
        if (in_integers)
            total += x[0] + x[1] + x[2] + x[3];
        else
            total = as_word(as_floats(total) + ((as_floats(x[0]) + as_floats(x[1])) +
                                                (as_floats(x[2]) + as_floats(x[3]))));
    }
    return total;
}

/* Adds up those matrices, and in each the pieces of a row. A thread keeps to one column. */
DEVICE void add_warp_sums(const weight_arguments *p, int rows, char *shared) {
    const weight_staging *s = &p->shared;
    int thread = (int)threadIdx.x - FEEDERS;
    int column = thread & (region_columns(p) - 1);
    const word *sums = (const word *)(shared + s->first_stage) + seat_of_column(p->format, column);
    word *totals = (word *)(shared + s->totals) + column * s->total_column_step;
    int pitch = pitch_of_warp_sums(p->across_log2);
    int depth = SUMMING_WARPS >> p->across_log2;
    int part_step = p->region_rows * pitch;
    sync_crew(SUMMING_CREW, SUMMING_THREADS);
    ROLLED (int row = thread >> (SHARE_COLUMNS_LOG2 + p->across_log2); row < rows; row += depth) {
        word *total = totals + row * s->total_row_step;
        if (p->in_integers) {
            *total = sum_of_parts(true, sums + row * pitch, depth, part_step);
            continue;
        }
        word sum = sum_of_parts(false, sums + row * pitch, depth * p->pieces, part_step);
        *total = as_word(as_floats(sum) * p->lowering);
        if (magnitude_of(sum) >= F32_INF) troubles_in(p, shared)->are_any = true;
    }
}
