/* Dividing by a triangle's diagonal, whose reciprocal might overflow or lose digits. */
#pragma once

#include "cuda/kernels/core.cuh"

DEVICE number quotient(number x, number d) {
    return number_of(pair_quotient(pair_of(x), pair_of(d)));
}

/* The reciprocal need not wait for what is to be divided. */
typedef struct {
    number value, reciprocal;
} divisor;

DEVICE divisor divisor_of(number d) { return (divisor){d, number_of(pair_reciprocal(pair_of(d)))}; }

DEVICE number divided_by(number x, divisor d) {
    return is_safe_divisor(pair_of(d.value)) ? product_of(d.reciprocal, x) : quotient(x, d.value);
}
