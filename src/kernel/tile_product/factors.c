/* Multiplying decoded rows by powers of two. */
#include "kernel/arithmetic.h"
#include "kernel/tile_product/kernels.h"
#include "simd/codes.h"

INLINE vec load_within(const float *row, int64_t j, int64_t columns) {
    return v_load_first(row + j, min(columns - j, VEC));
}

void PER_ISA(scale_rows)(const tile_view *scales, int64_t rows, int64_t terms, float *a,
                         int64_t ld) {
    for (int64_t i = 0; i < rows; i++, a += ld) {
        for (int64_t t = 0; t < terms; t += MX_BLOCK) {
            uint8_t code = scales->data[index_of(scales, i, t / MX_BLOCK)];
            vec scale = as_floats(decode_e8m0(same(code)));
            for (int64_t at = t; at < min(t + MX_BLOCK, terms); at += VEC)
                v_store(a + at, scale * load_within(a, at, terms));
        }
    }
}

/* From 2^120 a product overflows, and below 2^-134 it may be flushed to zero. */
bool PER_ISA(raise_rows)(int64_t rows, int64_t columns, float *x, int64_t ld) {
    const uint32_t too_large = power_of_two(120);
    const uint32_t least = 1U << (149 - 134);
    word largest = same(0);
    word smallest = same(least); /* less 1, so that zero is not among them */
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < columns; j += VEC) {
            word bits = as_word(load_within(x + i * ld, j, columns));
            largest = greater(largest, magnitude_of(bits));
            smallest = lesser(smallest, magnitude_of(bits - 1));
        }
    }
    for (int lane = 0; lane < LANES; lane++)
        if (largest[lane] >= too_large || smallest[lane] < least - 1) return false;
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j += VEC)
            v_store(x + i * ld + j, load_within(x + i * ld, j, columns) * 256);
    return true;
}
