/* What the launch code tells the kernels that multiply a few rows by a tile of weights, and the
 * shapes that both must agree on. kernels/tile/weights/product.cuh draws the method.
 *
 *   column   of the result, so that it has one weight for each term
 *   feeder   a thread that brings slices to shared memory, and prepares them
 *   chunk    16 bytes of a line of the weights, which one feeder copies
 *   stage    the room in shared memory for one slice that is on its way
 *   share    the 32 columns, by 64 bytes of terms, that one summing warp has of a slice
 *   step     32 terms of a share, which have one block scale for each column
 *   piece    one of the bf16 numbers whose sum is an element of a row
 *   band     the 8 lines of pieces that one instruction of the tensor cores takes */
#pragma once

#include "cuda/tile/arguments.h"

enum {
    FEEDING_WARPS = 4,
    SUMMING_WARPS = 8,
    FEEDERS = FEEDING_WARPS * WARP,
    SUMMING_THREADS = SUMMING_WARPS * WARP,
    WEIGHT_THREADS = FEEDERS + SUMMING_THREADS,

    SHARE_COLUMNS_LOG2 = 5,
    SHARE_COLUMNS = 1 << SHARE_COLUMNS_LOG2,
    SHARE_CHUNKS = 4, /* of one column's terms. A share is as many loads of four matrices. */
    SHARE_TERM_BITS = SHARE_CHUNKS * ACCESS_BITS,
    MOST_ACROSS_LOG2 = 3, /* of the shares that lie side by side in a region */
    WEIGHT_SLICE_BYTES = SUMMING_WARPS * SHARE_COLUMNS * SHARE_CHUNKS * ACCESS_BYTES,
    STEP_TERMS = MX_BLOCK,

    /* What one feeder has of a slice. Weights of 4 bits have the most scales. */
    OWN_CHUNKS = WEIGHT_SLICE_BYTES / ACCESS_BYTES / FEEDERS,
    SCALES_IN_WORD = 4,
    MOST_SCALE_WORDS = 2 * WEIGHT_SLICE_BYTES / MX_BLOCK / SCALES_IN_WORD / FEEDERS,
    LANE_MULTIPLIERS = 16, /* at most, in a slice: 4 steps of 4 columns */

    MOST_REGION_ROWS = 16,
    MOST_PIECES = 3,
    BAND_LINES = 8,
    MOST_BANDS = MOST_REGION_ROWS * MOST_PIECES / BAND_LINES,
    /* Up to here, a multiprocessor has the registers for two blocks. */
    MOST_LIGHT_BANDS = 3,
    LIGHT_BLOCKS = 2,

    FEWEST_STAGES = 2,
    /* Four slices in flight on each multiprocessor are twice what the memory's latency needs. */
    MOST_STAGES = 5,
    /* Each lane has its own copy of a table of 256 numbers in bf16. */
    WEIGHT_TABLE_BYTES = 256 * 2 * WARP,

    /* The rows are multiplied by 2^LIFT, which brings the last bit of a subnormal f32 into the
     * range of bf16. Weights of 8 and 4 bits are divided by as much, and with wider ones the sums
     * are. */
    LIFT = 16,
    BF16_MANTISSA = 7,
    BF16_SIGN = 0x8000,
};

PORTABLE uint32_t in_both_halves(uint32_t half) { return half * 0x10001; }
PORTABLE uint32_t in_all_bytes(uint32_t byte) { return byte * 0x1010101; }

/* ---- A slice of the weights in shared memory ----
 *
 * It keeps the order that its chunks have in global memory, so that the copies of a warp are side
 * by side at both ends. That order is by strips, then by lines, and then along the line. In ND and
 * DN the whole slice is one strip. */

typedef struct {
    int lines_log2;
    int width_log2; /* of a strip, in chunks */
} slice_shape;

typedef struct {
    int line, chunk;
} chunk_place;

PORTABLE chunk_place place_of_chunk(slice_shape s, int number) {
    int along = number & ((1 << s.width_log2) - 1);
    int line = (number >> s.width_log2) & ((1 << s.lines_log2) - 1);
    int strip = number >> (s.width_log2 + s.lines_log2);
    return (chunk_place){line, (strip << s.width_log2) + along};
}

/* In bytes. The chunks of a line change places, so that the same chunk of 8 neighbouring lines lies
 * in 8 different sets of banks. Each bit of the result is an exclusive or of bits of the place. So
 * if two places have no set bit in common, their sum's offset is the exclusive or of theirs. */
PORTABLE int offset_of_chunk(slice_shape s, chunk_place at) {
    enum { SWEEP_LOG2 = 3 }; /* of the chunks in a sweep of the banks */
    int last = (1 << s.width_log2) - 1;
    int strip = at.chunk >> s.width_log2;
    int number = (((strip << s.lines_log2) + at.line) << s.width_log2) + (at.chunk & last);
    int turn = number >> (s.width_log2 > SWEEP_LOG2 ? s.width_log2 : SWEEP_LOG2);
    return (number ^ (turn & last & ((1 << SWEEP_LOG2) - 1))) * ACCESS_BYTES;
}

/* ---- What a summing lane has of a step: 4 columns, with 8 terms of each ---- */

/* How the weights are decoded. The first has 4 bits, the next three 8, and the last two 16. */
typedef enum { NIBBLES, FLOAT_BYTES, INTEGER_BYTES, TABLED_BYTES, BF16_HALVES, F16_HALVES } decoder;

/* `by_terms` means that the weights' lines are the terms, as in ND and NZ. A lane's word of a
 * matrix is then two terms of 16 bits of columns. Otherwise it is 32 bits of one column's terms. */
typedef struct {
    decoder how;
    bool by_terms;
} weight_format;

/* A word has 2^this pairs of weights, and a share as many steps. */
PORTABLE int pairs_log2(weight_format f) { return f.how == NIBBLES ? 2 : f.how < BF16_HALVES; }
PORTABLE int weight_bits(weight_format f) { return 16 >> pairs_log2(f); }
PORTABLE int neighbouring_columns_log2(weight_format f) { return f.by_terms ? pairs_log2(f) : 0; }
PORTABLE int neighbouring_terms(weight_format f) { return f.by_terms ? 2 : 2 << pairs_log2(f); }

/* Each group of four lanes has four columns. This is 4 times the number of a column's group, which
 * is counted on from share to share, plus its own number there. */
PORTABLE int seat_of_column(weight_format f, int column) {
    int log2 = neighbouring_columns_log2(f);
    int in_share = column & (SHARE_COLUMNS - 1);
    int group = (in_share >> log2) & 7;
    int own = (in_share >> (log2 + 3) << log2) + (in_share & ((1 << log2) - 1));
    return column - in_share + 4 * group + own;
}

/* The multipliers of a slice are kept by shares, groups of lanes, steps and own columns. So those
 * of one lane are side by side. This gives the offset of one, in bytes. */
PORTABLE int offset_of_multiplier(weight_format f, int across_log2, int column, int step) {
    int shares_before = step >> pairs_log2(f) << across_log2;
    unsigned seat = shares_before * SHARE_COLUMNS + seat_of_column(f, column);
    int own_step = step & ((1 << pairs_log2(f)) - 1);
    return (int)(((seat / 4 << pairs_log2(f)) + own_step) * 4 + seat % 4) * 2;
}

/* ---- The arguments. Offsets and steps are in bytes. ---- */

/* A factor whose columns are the terms. So the weights are B transposed. */
typedef struct {
    tile_view elements;
    tile_view scales; /* with null data if there are none */
    int64_t stride;   /* between the members of a batch */
    int rows;
} factor_by_rows;

/* What decode.cuh needs to know of a float of 8 or 4 bits. For other types all but `sizes` is 0. */
typedef struct {
    int deficit;
    int shift;         /* from the low end of a half to where the exponent and mantissa belong */
    uint32_t kept;     /* of a pair: those two fields, and the sign */
    uint32_t spreader; /* 2^(shift - 4) */
    uint32_t carry;    /* Added to the size of an 8-bit code, this reaches bit 7 for Inf and NaN. */
    uint32_t sizes;    /* the bits of a word that are clear if all its weights are zero */
} weight_fields;

typedef struct {
    operand elements;
    int64_t extent; /* from the first element to the end of the last */
    int64_t slice_step;
    /* From a feeder's first chunk to each of its chunks */
    int64_t chunk_offsets[OWN_CHUNKS];
    chunk_place chunk_places[OWN_CHUNKS];
    /* From a summing lane's first load to each of its loads, by exclusive or */
    int load_offsets[SHARE_CHUNKS];
    slice_shape shape;
    bool is_aligned; /* every chunk is */
} weight_copies;

/* Each row has feeders of its own, which take its chunks in turns. */
typedef struct {
    int64_t row_step, slice_step, turn_step;
    int64_t strip_step; /* In ND, a strip is merely the next STRIP_BYTES of a row. */
    int feeders_log2;
    int chunks;        /* of one row in a slice */
    int neighbours;    /* neighbouring_terms() */
    tsr_type type;     /* that they have in a stage */
    bool are_gathered; /* element by element, since they cannot be copied as they are */
} row_copies;

/* A word of scales is 4 steps of one column, 2 steps of 2, or one step of 4. */
typedef struct {
    /* In NZ a strip may have the scales of several slices. Otherwise each counts as a strip. */
    int64_t step_to_strip;
    int step_in_strip, last_in_strip;
    int own_words; /* of a slice, for each feeder. This is 0 if there are no scales. */
    int steps_log2;
    int multiplier_offsets[SCALES_IN_WORD]; /* from that of its first scale */
    bool are_aligned;
} scale_copies;

/* What calls for the careful way. */
typedef struct __attribute__((aligned(4), may_alias)) {
    bool are_any;
    bool is_lost[SHARE_COLUMNS << MOST_ACROSS_LOG2]; /* for each column: a weight that is not 0 */
} item_troubles;

/* Shared memory has the table if one is needed, the troubles, the stages, two slices of pieces, and
 * two of multipliers. A stage has the weights, the rows and the scales, in that order. In the end
 * the warps' sums and the totals take the place of the stages and of what follows them. */
typedef struct {
    int troubles;
    int stages, stage_bytes, first_stage;
    int scales_in_stage;
    int pieces, pieces_bytes, piece_pitch;
    int piece_offsets[MOST_PIECES]; /* from a row's first. Those that it lacks repeat its last. */
    int multipliers, multipliers_bytes;
    int totals, totals_bytes;
    int total_row_step, total_column_step; /* in words */
} weight_staging;

typedef struct {
    int64_t items;
    int terms;
    int regions_down, regions_across, splits; /* of one member */
    int region_rows;
    int split_slices;
    int across_log2;
    int slice_terms_log2;
    int pieces, bands;
    float lowering; /* what is left for the sums to undo of the lift */
    bool in_integers;
    bool by_columns; /* C's lines are the columns of the sums */
    weight_format format;
    weight_fields fields;
    weight_staging shared;
    weight_copies of_weights;
    row_copies of_rows;
    scale_copies of_scales;
    factor_by_rows rows, weights;
    product_results results;
} weight_arguments;

/* In words. With this padding, the lanes store their sums to different banks. */
PORTABLE int pitch_of_warp_sums(int across_log2) { return (SHARE_COLUMNS << across_log2) + 4; }
