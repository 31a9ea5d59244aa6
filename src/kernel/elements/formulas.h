/* What each formula makes of a register of A and one of B. The formula is a constant wherever these
 * are inlined, so no test of it is left at run time. */
#pragma once

#include "kernel/arithmetic.h"
#include "kernel/elements/kernels.h"
#include "simd/pieces.h"

enum { VECS_IN_CACHE_LINE = CACHE_LINE / VEC };

/* A formula sets only those that it uses. */
typedef struct {
    vec signs; /* that a copy flips, to conjugate A */
    scaling alpha, beta;
    /* This column's element of x. Unlike alpha, it multiplies as a complex number even if its
     * imaginary part is 0. */
    factor of_column;
} coefficients;

INLINE coefficients coefficients_of(element_formula formula, const element_block *block) {
    coefficients k = {.signs = imaginary_signs(block->a.conjugated)};
    if (formula == SCALED || formula == SUMMED)
        k.alpha = scaling_by(block->a.factor, block->a.conjugated);
    if (formula == SUMMED) k.beta = scaling_by(block->b.factor, block->b.conjugated);
    return k;
}

/* A complex product uses its operand twice, and the compiler would load it twice. */
INLINE vec held_if_complex(vec v) { return IS_COMPLEX ? v_in_register(v) : v; }

INLINE vec result_of(element_formula formula, const coefficients *k, vec a, vec b) {
    if (formula == ZEROS) return v_zero();
    if (formula == COPIED) return IS_COMPLEX ? flip_signs(a, k->signs) : a;
    a = held_if_complex(a);
    if (formula == BY_ROWS) return multiply(a, factor_each(b, signs_for(false)));
    if (formula == BY_COLUMNS) return multiply(a, k->of_column);
    vec scaled_a = scaled(a, k->alpha);
    if (formula == SCALED) return scaled_a;
    return add_scaled(held_if_complex(b), k->beta, scaled_a);
}
