/* What the kernels for batches of small products share. */
#pragma once

#include "cuda/kernels/matmul/factors.cuh"
#include "cuda/matmul/member_arguments.h"

/* alpha sum + beta old, rounded as the CPU does, to the sign of a zero. If beta is 0, `old` must be
 * +0. If alpha is 0, the sum may be anything. */
DEVICE number new_element(number alpha, number sum, number beta, number old) {
    if (!equals(beta, 0)) old = scaled(beta, old);
    return equals(alpha, 0) ? old : add_scaled(alpha, sum, old);
}
