/* What each formula makes of a vector of A and one of B. */
#pragma once

#include "kernel/arithmetic.h"
#include "kernel/elements/kernels.h"
#include "simd/pieces.h"

typedef struct {
    vec signs; /* of a copy */
    scaling alpha, beta;
    factor column; /* the element of x, which is a complex number whatever its value */
} coefficients;

INLINE coefficients coefficients_of(formula f, const block *b) {
    coefficients k = {.signs = imaginary_signs(b->a.conjugated)};
    if (f == SCALED || f == SUMMED) k.alpha = scaling_by(b->a.factor, b->a.conjugated);
    if (f == SUMMED) k.beta = scaling_by(b->b.factor, b->b.conjugated);
    return k;
}

INLINE vec result_of(formula f, const coefficients *k, vec a, vec b) {
    if (f == ZEROS) return v_zero();
    if (f == COPIED) return IS_COMPLEX ? flip_signs(a, k->signs) : a;
    if (IS_COMPLEX) a = v_in_register(a);
    if (f == BY_ROWS) return multiply(a, factor_each(b, signs_for(false)));
    if (f == BY_COLUMNS) return multiply(a, k->column);
    vec first = scaled(a, k->alpha);
    return f == SUMMED ? add_scaled(IS_COMPLEX ? v_in_register(b) : b, k->beta, first) : first;
}
