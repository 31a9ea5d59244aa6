/* Finding the factors of a level-3 product: alpha, and the elements of a matrix.
 *
 * Element (row, term) is stored either at row + term*step, or "mirrored", at term + row*step. A
 * transposed factor is mirrored everywhere. A symmetric or Hermitian one is mirrored in the half
 * that is not stored. */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/matmul/arguments.h"

DEVICE number alpha_of(const matmul_arguments *p) {
    if (p->gate && equals(*p->gate, 0)) return zero();
    return conjugated_if(p->alpha_conjugated, value_of(p->alpha));
}

/* If this is so, not even a Hermitian diagonal is made real. */
DEVICE bool leaves_c_alone(const matmul_arguments *p) {
    return equals(alpha_of(p), 0) && equals(value_of(p->beta), 1);
}

DEVICE bool is_mirrored(const matmul_factor *f, int64_t row, int64_t term) {
    if (f->shape == GENERAL) return f->transposed;
    return f->lower ? row < term : row > term;
}

DEVICE bool is_conjugated(const matmul_factor *f, bool mirrored) {
    return f->conjugated != (mirrored && f->shape == HERMITIAN);
}

/* Here and below, `base` is the factor's first element in one member of the batch. */
DEVICE const number *address_of(const matmul_factor *f, const number *base, bool mirrored,
                                int64_t row, int64_t term) {
    return base + (mirrored ? term : row) + (mirrored ? row : term) * f->step;
}

DEVICE number element_of(const matmul_factor *f, const number *base, int64_t row, int64_t term) {
    bool mirrored = is_mirrored(f, row, term);
    number stored = *address_of(f, base, mirrored, row, term);
    if (f->shape == HERMITIAN && row == term) return real_part(stored);
    return conjugated_if(is_conjugated(f, mirrored), stored);
}
