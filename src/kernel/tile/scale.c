/* Block scales, on numbers that are already f32. An MX block is the MX_BLOCK values that share a
 * scale. The scales are found a register at a time, with one MX block in each lane. */
#include "kernel/tile/kernels.h"
#include "simd/codes.h"

enum { VECS_IN_MX_BLOCK = MX_BLOCK / LANES };

__attribute__((unused)) INLINE bool has_whole_mx_blocks(const scaled_values *buffer) {
    return buffer->width % MX_BLOCK == 0 && (!buffer->downwards || buffer->height % MX_BLOCK == 0);
}

/* ---- Quantizing ---- */

/* In each lane, the bits of the largest magnitude in `count` registers that are `step` apart. */
INLINE word largest_sizes(const float *values, int count, int64_t step) {
    word sizes = same(0);
    UNROLLED (k, count) sizes = greater(sizes, magnitude_of(as_word(v_load(values + k * step))));
    return sizes;
}

/* Stores the scales for MX blocks with these largest sizes, and returns their reciprocals. The
 * reciprocal of a NaN scale is given as 0. */
INLINE vec find_scales(float *scales, word sizes, tsr_type type, bool avoids_clipping) {
    word codes = scale_code(type, sizes, avoids_clipping);
    v_store(scales, as_floats(decode_e8m0(codes)));
    word reciprocals = as_word(reciprocal_of_scale(codes));
    return as_floats(choose(is_equal(codes, same(E8M0_NAN)), same(0), reciprocals));
}

/* Under a NaN scale every value becomes +0, even an Inf or a NaN. */
INLINE void divide(float *values, vec reciprocals) {
    word quotients = as_word(v_load(values) * reciprocals);
    v_store(values, as_floats(choose(is_above(as_word(reciprocals), same(0)), quotients, same(0))));
}

/* LANES columns of MX_BLOCK rows. */
INLINE void divide_down_columns(float *values, int64_t ld, float *scales, tsr_type type,
                                bool avoids_clipping) {
    word sizes = largest_sizes(values, MX_BLOCK, ld);
    vec reciprocals = find_scales(scales, sizes, type, avoids_clipping);
    for (int i = 0; i < MX_BLOCK; i++) divide(values + i * ld, reciprocals);
}

/* LANES MX blocks that follow each other. Each first leaves its largest size in some lane of a
 * register of its own, and a transpose then gives it a lane of its own. */
INLINE void divide_along_rows(float *values, float *scales, tsr_type type, bool avoids_clipping) {
    vec candidates[LANES];
    UNROLLED (k, LANES)
        candidates[k] = as_floats(largest_sizes(values + k * MX_BLOCK, VECS_IN_MX_BLOCK, LANES));
    v_transpose(candidates);
    word sizes = as_word(candidates[0]);
    UNROLLED (k, LANES) sizes = greater(sizes, as_word(candidates[k]));
    float reciprocals[LANES];
    v_store(reciprocals, find_scales(scales, sizes, type, avoids_clipping));
    for (int k = 0; k < LANES; k++)
        UNROLLED (v, VECS_IN_MX_BLOCK)
            divide(values + k * MX_BLOCK + v * LANES, v_splat(reciprocals[k]));
}

void PER_ISA(divide_by_scales)(const scaled_values *given, tsr_type type, bool avoids_clipping) {
    const scaled_values buffer = *given; /* a copy that no store can alias */
    assert(has_whole_mx_blocks(&buffer));
    for (int64_t s = 0; s < buffer.height * buffer.width / MX_BLOCK; s += LANES) {
        if (buffer.downwards) {
            int64_t top = s / buffer.width * MX_BLOCK;
            float *corner = buffer.values + top * buffer.width + s % buffer.width;
            divide_down_columns(corner, buffer.width, buffer.scales + s, type, avoids_clipping);
        } else {
            divide_along_rows(buffer.values + s * MX_BLOCK, buffer.scales + s, type,
                              avoids_clipping);
        }
    }
}

/* ---- Dequantizing ---- */

INLINE void apply_scales(float *values, vec scales, bool saturates) {
    v_store(values, as_floats(dequantized(as_word(v_load(values)), as_word(scales), saturates)));
}

void PER_ISA(multiply_by_scales)(const scaled_values *given, bool saturates) {
    const scaled_values buffer = *given; /* a copy that no store can alias */
    assert(has_whole_mx_blocks(&buffer));
    if (buffer.downwards) {
        for (int64_t i = 0; i < buffer.height; i++) {
            float *row = buffer.values + i * buffer.width;
            const float *scales = buffer.scales + i / MX_BLOCK * buffer.width;
            for (int64_t j = 0; j < buffer.width; j += LANES)
                apply_scales(row + j, v_load(scales + j), saturates);
        }
    } else {
        for (int64_t s = 0; s < buffer.height * buffer.width / MX_BLOCK; s++) {
            float *values = buffer.values + s * MX_BLOCK;
            UNROLLED (v, VECS_IN_MX_BLOCK)
                apply_scales(values + v * LANES, v_splat(buffer.scales[s]), saturates);
        }
    }
}
