/* Block scales, on numbers that are already f32. */
#include "kernel/tile/kernels.h"
#include "simd/codes.h"

enum { PER_BLOCK = MX_BLOCK / LANES };

INLINE word largest_size(const float *p, int count, int64_t stride) {
    word size = same(0);
    UNROLLED (k, count) size = greater(size, magnitude_of(as_word(v_load(p + k * stride))));
    return size;
}

/* A multiplier of 0 stands for a NaN scale, which clears the block. */
INLINE vec find_scales(float *scales, word size, tsr_type type, bool avoids_clipping) {
    word code = scale_code(type, size, avoids_clipping);
    v_store(scales, as_floats(decode_e8m0(code)));
    word multiplier = as_word(reciprocal_of_scale(code));
    return as_floats(choose(is_equal(code, same(E8M0_NAN)), same(0), multiplier));
}

INLINE void unscale(float *p, vec multiplier) {
    word x = as_word(v_load(p) * multiplier);
    v_store(p, as_floats(choose(is_above(as_word(multiplier), same(0)), x, same(0))));
}

void PER_ISA(unscale_blocks)(const scaled_blocks *given, tsr_type type, bool avoids_clipping) {
    const scaled_blocks b = *given;
    for (int64_t s = 0; s < b.height * b.width / MX_BLOCK; s += LANES) {
        if (b.downwards) {
            float *p = b.values + s / b.width * b.width * MX_BLOCK + s % b.width;
            word size = largest_size(p, MX_BLOCK, b.width);
            vec factors = find_scales(b.scales + s, size, type, avoids_clipping);
            for (int k = 0; k < MX_BLOCK; k++) unscale(p + k * b.width, factors);
            continue;
        }
        float *p = b.values + s * MX_BLOCK;
        vec sizes[LANES];
        UNROLLED (k, LANES) sizes[k] = as_floats(largest_size(p + k * MX_BLOCK, PER_BLOCK, LANES));
        v_transpose(sizes);
        word size = as_word(sizes[0]);
        UNROLLED (k, LANES) size = greater(size, as_word(sizes[k]));
        float factors[LANES];
        v_store(factors, find_scales(b.scales + s, size, type, avoids_clipping));
        for (int k = 0; k < LANES; k++)
            UNROLLED (v, PER_BLOCK) unscale(p + k * MX_BLOCK + v * LANES, v_splat(factors[k]));
    }
}

INLINE void scale(float *p, vec multiplier, bool saturates) {
    v_store(p, as_floats(dequantized(as_word(v_load(p)), as_word(multiplier), saturates)));
}

void PER_ISA(scale_blocks)(const scaled_blocks *given, bool saturates) {
    const scaled_blocks b = *given;
    if (b.downwards)
        for (int64_t i = 0; i < b.height; i++)
            for (int64_t j = 0; j < b.width; j += LANES)
                scale(b.values + i * b.width + j, v_load(b.scales + i / MX_BLOCK * b.width + j),
                      saturates);
    else
        for (int64_t s = 0; s < b.height * b.width / MX_BLOCK; s++)
            UNROLLED (v, PER_BLOCK)
                scale(b.values + s * MX_BLOCK + v * LANES, v_splat(b.scales[s]), saturates);
}
