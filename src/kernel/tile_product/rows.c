/* The product's passes over rows: from the sums to the result, before its conversion; and
 * multiplying decoded rows by powers of two. */
#include "kernel/tile_product/kernels.h"
#include "simd/codes.h"

#include <float.h>

INLINE vec load_for(const product_ending *e, const float *numbers, int64_t i, int64_t j,
                    int64_t count) {
    return e->by_rows ? v_splat(numbers[i]) : v_load_first(numbers + j, count);
}

INLINE void end_vector(const product_ending *e, const update *u, int64_t i, int64_t j,
                       int64_t count) {
    int64_t at = i * e->ld + j;
    vec x = e->sums ? v_load_first((const float *)e->sums + at, count) : v_zero();
    if (e->scales || !e->sums) {
        vec old = scaled_by_beta(u, (const float *)e->old + at, count);
        x = e->sums ? v_fma(x, load_for(e, e->scales, i, j, count), old) : old;
    }
    if (e->bias) x += load_for(e, e->bias, i, j, count);
    word bits = as_word(x);
    if (e->rectifies) bits = choose(is_nan(bits), bits, greater(bits, same(0)));
    if (e->saturates) bits = without_inf(bits);
    v_store_first(e->out + at, as_floats(bits), count);
}

void PER_ISA(end_floats)(const product_ending *ending) {
    const product_ending e = *ending; /* a copy that no store can alias */
    update u = update_with(&e.alpha, &e.beta);
    for (int64_t i = 0; i < e.rows; i++) {
        int64_t j = 0;
        for (; j + VEC <= e.columns; j += VEC) end_vector(&e, &u, i, j, VEC);
        if (j < e.columns) end_vector(&e, &u, i, j, e.columns - j);
    }
}

void PER_ISA(add_to_totals)(int64_t rows, int64_t columns, const float *sums, int32_t *totals,
                            int64_t ld, bool resumes) {
    for (int64_t i = 0; i < rows; i++, sums += ld, totals += ld) {
        for (int64_t j = 0; j < columns; j += VEC) {
            ivec total =
                __builtin_convertvector(v_load_first(sums + j, min(columns - j, VEC)), ivec);
            if (resumes) total += (ivec)v_load((float *)(totals + j));
            v_store((float *)(totals + j), (vec)total);
        }
    }
}

/* Half a vector of f32 or i32 makes a whole one of doubles. */
typedef double doubles __attribute__((vector_size(VEC_BYTES)));
typedef int64_t longs __attribute__((vector_size(VEC_BYTES)));
typedef float half_floats __attribute__((vector_size(VEC_BYTES / 2)));
typedef int32_t half_integers __attribute__((vector_size(VEC_BYTES / 2)));

INLINE doubles widened(vec v, int half, bool holds_integers) {
    half_floats part;
    memcpy(&part, (const char *)&v + half * sizeof part, sizeof part);
    return holds_integers ? __builtin_convertvector((half_integers)part, doubles)
                          : __builtin_convertvector(part, doubles);
}

INLINE doubles unless(longs replaces, doubles x, double other) {
    return (doubles)(((longs)x & ~replaces) | ((longs)((doubles){0} + other) & replaces));
}

/* Adding 1.5 * 2^52 rounds to an integer. */
INLINE half_floats nearest_integers(doubles x) {
    x = unless(x > INT32_MAX, unless(x < INT32_MIN, x, INT32_MIN), INT32_MAX);
    x = unless(~(x >= INT32_MIN), x, 0);
    return (half_floats) __builtin_convertvector((x + 0x1.8p52) - 0x1.8p52, half_integers);
}

/* Keeps 16 significant bits, with the rest stuck to the last of them. f32 holds that many even
 * among bf16's subnormals, and any narrower type rounds them as it would round x. */
INLINE doubles shortened(doubles x) {
    typedef uint64_t bits __attribute__((vector_size(VEC_BYTES)));
    const uint64_t dropped = (1ULL << (DBL_MANT_DIG - 16)) - 1;
    return (doubles)(((bits)x | (((bits)x & dropped) + dropped)) & ~dropped);
}

INLINE void end_integer_vector(const product_ending *e, int64_t i, int64_t j, int64_t count) {
    int64_t at = i * e->ld + j;
    vec sums = e->sums ? v_load((const float *)e->sums + at) : v_zero();
    vec old = e->beta != 0 ? v_load_first((const float *)e->old + at, count) : v_zero();
    if (e->integer_factors) {
        word x = as_word(sums) * e->integer_factors[0] + as_word(old) * e->integer_factors[1];
        v_store(e->out + at, as_floats(x));
        return;
    }
    vec scales = e->scales ? load_for(e, e->scales, i, j, count) : v_splat(1);
    vec bias = e->bias ? load_for(e, e->bias, i, j, count) : v_zero();
    UNROLLED (half, 2) {
        doubles x = (double)e->alpha * widened(scales, half, false) * widened(sums, half, true);
        if (e->beta != 0) x += (double)e->beta * widened(old, half, e->gives_integers);
        if (e->bias) x += widened(bias, half, false);
        if (e->rectifies) x = unless(x <= 0, x, 0);
        half_floats result =
            e->gives_integers
                ? nearest_integers(x)
                : __builtin_convertvector(e->rounds_again ? shortened(x) : x, half_floats);
        memcpy(e->out + at + half * VEC / 2, &result, sizeof result);
    }
    if (e->saturates) v_encode(TSR_F32, e->out + at, v_load(e->out + at), true);
}

void PER_ISA(end_integers)(const product_ending *ending) {
    const product_ending e = *ending;
    for (int64_t i = 0; i < e.rows; i++)
        for (int64_t j = 0; j < e.columns; j += VEC)
            end_integer_vector(&e, i, j, min(e.columns - j, VEC));
}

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
