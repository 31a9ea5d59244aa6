/* What the kernels for the leaves of trmm and trsm share. */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/matmul/triangle_arguments.h"

/* Then C is set to 0, and neither T nor B is read. */
DEVICE bool leaf_vanishes(const leaf_arguments *p) { return equals(value_of(p->alpha), 0); }

DEVICE number alpha_of_leaf(const leaf_arguments *p) {
    return p->scales ? value_of(p->alpha) : from_real(1);
}
