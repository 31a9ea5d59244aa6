/* The layouts of tiles, their block scales and their products, one element at a time. */
#pragma once

#include "formats.h"
#include "sum.h"

enum { REF_TILE_LAYOUTS = TSR_ZZ2 + 1 };
/* By tsr_layout. */
extern const char *const ref_tile_layout_names[REF_TILE_LAYOUTS];

/* Whether the pitch steps from column to column, and not from row to row. */
static inline bool ref_is_by_columns(tsr_layout layout) {
    return layout == TSR_DN || layout == TSR_NZ;
}
/* How many rows, or columns, one step of the pitch passes. */
int64_t ref_pitch_width(const tsr_tile *tile);
int64_t ref_least_pitch(const tsr_tile *tile);
int64_t ref_tile_bytes(const tsr_tile *tile);

/* From the start of the buffer to element (i, j). Of two in a byte, the first has the low bits. */
int64_t ref_first_bit(const tsr_tile *tile, int64_t i, int64_t j);
uint32_t ref_code_at(const tsr_tile *tile, int64_t i, int64_t j);
double ref_value_at(const tsr_tile *tile, int64_t i, int64_t j);
void ref_set_code(const tsr_tile *tile, int64_t i, int64_t j, uint32_t code);

/* ---- Block scales, as in OCP Microscaling ---- */

/* So many elements along the axis share a scale. Scales have a row for each such row or column. */
enum { REF_SCALE_BLOCK = 32 };

/* The scale of element (i, j), or 1 if the scales are null. */
double ref_scale_at(const tsr_tile *scales, tsr_axis axis, int64_t i, int64_t j);
/* The e8m0 code that quantize must give to the block that holds element (i, j) of its source. */
uint32_t ref_scale_code(const tsr_tile *source, tsr_axis axis, int64_t i, int64_t j,
                        tsr_type quantized, tsr_scale_rule rule);

/* Element (i, j) of A B. A's scales lie along its rows, B's along its columns; either may be null.
 */
struct ref_sum ref_tile_dot(const tsr_tile *a, const tsr_tile *a_scales, const tsr_tile *b,
                            const tsr_tile *b_scales, int64_t i, int64_t j);
