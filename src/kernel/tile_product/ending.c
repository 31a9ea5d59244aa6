/* From a product's sums to its result, short of the conversion to C's type. kernels.h has the
 * formulas. */
#include "kernel/tile_product/kernels.h"
#include "simd/codes.h"

#include <float.h>

/* The scales or the bias for `count` elements from (i, j) on. */
INLINE vec load_for(const product_ending *ending, const float *numbers, int64_t i, int64_t j,
                    int64_t count) {
    return ending->by_rows ? v_splat(numbers[i]) : v_load_first(numbers + j, count);
}

/* ---- Sums of floats ---- */

/* A NaN stays as it is, and -0 becomes +0. Comparing bits raises no flag. */
INLINE word rectified(word x) { return choose(is_nan(x), x, greater(x, same(0))); }

INLINE void end_float_register(const product_ending *ending, const update *factors, int64_t i,
                               int64_t j, int64_t count) {
    int64_t at = i * ending->ld + j;
    vec x = ending->sums ? v_load_first((const float *)ending->sums + at, count) : v_zero();
    bool lacks_old_c = ending->scales || !ending->sums;
    if (lacks_old_c) {
        vec old = scaled_by_beta(factors, (const float *)ending->old + at, count);
        x = ending->sums ? v_fma(x, load_for(ending, ending->scales, i, j, count), old) : old;
    }
    if (ending->bias) x += load_for(ending, ending->bias, i, j, count);
    word bits = as_word(x);
    if (ending->rectifies) bits = rectified(bits);
    if (ending->saturates) bits = without_inf(bits);
    v_store_first(ending->out + at, as_floats(bits), count);
}

void PER_ISA(end_floats)(const product_ending *given) {
    const product_ending ending = *given; /* a copy that no store can alias */
    assert(!ending.gives_integers);
    update factors = update_with(&ending.alpha, &ending.beta);
    for (int64_t i = 0; i < ending.rows; i++) {
        int64_t j = 0;
        for (; j + VEC <= ending.columns; j += VEC)
            end_float_register(&ending, &factors, i, j, VEC);
        if (j < ending.columns) end_float_register(&ending, &factors, i, j, ending.columns - j);
    }
}

/* ---- Sums of integers ---- */

void PER_ISA(add_to_totals)(int64_t rows, int64_t columns, const float *sums, int32_t *totals,
                            int64_t ld, bool resumes) {
    assert(ld >= round_up(columns, CACHE_LINE));
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < columns; j += VEC) {
            vec exact_sums = v_load_first(sums + j, min(columns - j, VEC));
            ivec total = __builtin_convertvector(exact_sums, ivec);
            if (resumes) total += (ivec)v_load((float *)(totals + j));
            v_store((float *)(totals + j), (vec)total);
        }
        sums += ld;
        totals += ld;
    }
}

/* Half a register of f32 or i32 makes a whole one of doubles. */
typedef double doubles __attribute__((vector_size(VEC_BYTES)));
typedef int64_t double_conditions __attribute__((vector_size(VEC_BYTES)));
typedef uint64_t double_bits __attribute__((vector_size(VEC_BYTES)));
typedef float half_floats __attribute__((vector_size(VEC_BYTES / 2)));
typedef int32_t half_integers __attribute__((vector_size(VEC_BYTES / 2)));

INLINE doubles widened(vec v, int half, bool holds_integers) {
    half_floats part;
    memcpy(&part, (const char *)&v + half * sizeof part, sizeof part);
    return holds_integers ? __builtin_convertvector((half_integers)part, doubles)
                          : __builtin_convertvector(part, doubles);
}

/* x, with `other` in the lanes where the condition holds. */
INLINE doubles replaced_where(double_conditions holds, doubles x, double other) {
    doubles others = (doubles){0} + other;
    return (doubles)(((double_conditions)x & ~holds) | ((double_conditions)others & holds));
}

/* The bits of the nearest i32. This saturates, and a NaN becomes 0. */
INLINE half_floats nearest_integers(doubles x) {
    const double rounder = 0x1.8p52; /* A sum with this has no bits below the units. */
    doubles raised = replaced_where(x < INT32_MIN, x, INT32_MIN);
    x = replaced_where(x > INT32_MAX, raised, INT32_MAX);
    x = replaced_where(~(x >= INT32_MIN), x, 0);
    return (half_floats) __builtin_convertvector((x + rounder) - rounder, half_integers);
}

/* Rounds to odd, for a result that goes on from f32 to a narrower type. f32 holds 16 significant
 * bits even among bf16's subnormals, and no narrower type has more than 11. */
INLINE doubles shortened(doubles x) {
    enum { KEPT_BITS = 16 };
    const uint64_t dropped = (1ULL << (DBL_MANT_DIG - KEPT_BITS)) - 1;
    return (doubles)CUT_TO_ODD((double_bits)x, dropped);
}

INLINE half_floats narrowed(const product_ending *ending, doubles x) {
    if (ending->gives_integers) return nearest_integers(x);
    return __builtin_convertvector(ending->rounds_again ? shortened(x) : x, half_floats);
}

INLINE void end_integer_register(const product_ending *ending, int64_t i, int64_t j,
                                 int64_t count) {
    int64_t at = i * ending->ld + j;
    float *out = ending->out + at;
    bool reads_old = ending->beta != 0;
    vec sums = ending->sums ? v_load((const float *)ending->sums + at) : v_zero();
    vec old = reads_old ? v_load_first((const float *)ending->old + at, count) : v_zero();
    if (ending->integer_factors) {
        const uint32_t *factors = ending->integer_factors;
        v_store(out, as_floats(as_word(sums) * factors[0] + as_word(old) * factors[1]));
        return;
    }
    vec scales = ending->scales ? load_for(ending, ending->scales, i, j, count) : v_splat(1);
    vec bias = ending->bias ? load_for(ending, ending->bias, i, j, count) : v_zero();
    UNROLLED (half, 2) {
        doubles x =
            (double)ending->alpha * widened(scales, half, false) * widened(sums, half, true);
        if (reads_old) x += (double)ending->beta * widened(old, half, ending->gives_integers);
        if (ending->bias) x += widened(bias, half, false);
        if (ending->rectifies) x = replaced_where(x <= 0, x, 0);
        half_floats result = narrowed(ending, x);
        memcpy(out + half * VEC / 2, &result, sizeof result);
    }
    if (ending->saturates) v_encode(TSR_F32, out, v_load(out), true);
}

void PER_ISA(end_integers)(const product_ending *given) {
    const product_ending ending = *given; /* a copy that no store can alias */
    assert(ending.ld >= round_up(ending.columns, CACHE_LINE));
    for (int64_t i = 0; i < ending.rows; i++)
        for (int64_t j = 0; j < ending.columns; j += VEC)
            end_integer_register(&ending, i, j, min(ending.columns - j, VEC));
}
