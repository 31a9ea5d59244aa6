/* Multiplying decoded rows by powers of two. */
#include "kernel/tile_product/kernels.h"
#include "simd/codes.h"

/* A register of a row from column j on, with zeros after the last column. */
INLINE vec load_within(const float *row, int64_t j, int64_t columns) {
    return v_load_first(row + j, min(columns - j, VEC));
}

void PER_ISA(scale_rows)(const tile_view *scales, int64_t rows, int64_t terms, float *a,
                         int64_t ld) {
    assert(scales->type == TSR_E8M0 && ld >= round_up(terms, MX_BLOCK));
    for (int64_t i = 0; i < rows; i++) {
        float *row = a + i * ld;
        for (int64_t first = 0; first < terms; first += MX_BLOCK) {
            uint8_t code = scales->data[index_of(scales, i, first / MX_BLOCK)];
            vec scale = as_floats(decode_e8m0(same(code)));
            for (int64_t t = first; t < min(first + MX_BLOCK, terms); t += VEC)
                v_store(row + t, scale * load_within(row, t, terms));
        }
    }
}

/* Whether every number is 0, or stays a normal one when it is raised. A subnormal product may be
 * flushed to zero. */
INLINE bool can_be_raised(int64_t rows, int64_t columns, const float *x, int64_t ld) {
    const uint32_t too_large = power_of_two(F32_BIAS + 1 - E4M3_RAISE_LOG2);
    const uint32_t least = power_of_two(1 - F32_BIAS) >> E4M3_RAISE_LOG2; /* a subnormal's bits */
    word largest = same(0);
    word smallest = same(least); /* Each size counts as 1 less, so that 0 wraps round to the top. */
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < columns; j += VEC) {
            word bits = as_word(load_within(x + i * ld, j, columns));
            largest = greater(largest, magnitude_of(bits));
            smallest = lesser(smallest, magnitude_of(bits - 1));
        }
    }
    for (int lane = 0; lane < LANES; lane++)
        if (largest[lane] >= too_large || smallest[lane] < least - 1) return false;
    return true;
}

bool PER_ISA(raise_rows)(int64_t rows, int64_t columns, float *x, int64_t ld) {
    assert(ld >= round_up(columns, CACHE_LINE));
    if (!can_be_raised(rows, columns, x, ld)) return false;
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j += VEC)
            v_store(x + i * ld + j, load_within(x + i * ld, j, columns) * (float)E4M3_RAISE);
    return true;
}
