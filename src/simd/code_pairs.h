/* The vocabulary for two vectors' worth of codes to f32, in a product's inner loop. The values are
 * v_decode's, in fewer instructions: the vectors share the steps that work on narrow lanes, and a
 * signalling NaN may raise the invalid flag, as it would in the multiplication that follows.
 *
 * The codes are a row of a tile, which holds one or two `pairs` of vectors. After each STRIP_BYTES
 * it goes on in the next strip, `strip_step` bytes further. */
#pragma once

#include "simd/codes.h"

/* The address of a byte of such a row. */
INLINE const char *in_strips(const char *p, int64_t strip_step, int byte) {
    return p + byte / STRIP_BYTES * strip_step + byte % STRIP_BYTES;
}

/* A 4-bit type's 16 values, in whatever form the instruction set looks them up. */
typedef struct {
    tsr_type type;
    word first, second;
} nibble_table;

/* ---- What an instruction set may replace ---- */

INLINE nibble_table nibble_table_of(tsr_type type);

/* One pair of a row of the table's type, which never leaves its strip. The set may deal the columns
 * to the lanes in any order that v_reorder_pair knows. */
INLINE vec_pair decode_nibble_pair(const nibble_table *table, const char *row, int pair, int pairs);

/* Takes columns in order to the lanes that v_decode_pair gives them, or back. */
INLINE vec_pair v_reorder_pair(tsr_type type, int pairs, bool back, vec low, vec high);

/* One pair of a row of e5m2, or 1/256 of one of e4m3. */
INLINE vec_pair decode_fp8_pair(tsr_type type, const char *row, int64_t strip_step, int pair);

/* The vector that starts at p. One that is longer than a strip goes on in the next. */
INLINE vec decode_for_product(tsr_type type, const char *p, int64_t strip_step);

/* ---- What is built on that ---- */

/* Vector number v of a row. */
INLINE vec decode_in_strips(tsr_type type, const char *row, int64_t strip_step, int v) {
    const char *p = in_strips(row, strip_step, v * LANES * bits_of(type) / 8);
    return decode_for_product(type, p, strip_step);
}

/* One of the `pairs` of a row. Of the 4-bit types, the table says which. The lanes are in
 * v_reorder_pair's order, and e4m3 comes out as 1/256 of its value. */
INLINE vec_pair v_decode_pair(tsr_type type, const nibble_table *table, const char *row,
                              int64_t strip_step, int pair, int pairs) {
    if (bits_of(type) == 4) return decode_nibble_pair(table, row, pair, pairs);
    if (type == TSR_E4M3 || type == TSR_E5M2) return decode_fp8_pair(type, row, strip_step, pair);
    return (vec_pair){decode_in_strips(type, row, strip_step, 2 * pair),
                      decode_in_strips(type, row, strip_step, 2 * pair + 1)};
}

#ifdef OWN_CODE_PAIRS
#include OWN_CODE_PAIRS
#endif
#include "simd/portable/code_pairs.h"
