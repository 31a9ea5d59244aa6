/* The kernel for batches of small products. */
#pragma once

#include "core/batch.h"

/* A transposed A is packed on the stack, with its sides rounded up to at most whole lines. */
enum { LONGEST_SMALL = 64, MOST_PACKED = (20 << 10) / SCALAR_BYTES };

typedef struct {
    /* Sums these members by chains, with the block kernel's bits. The matrices are general, there
     * is one block of terms, and alpha is not 0. The rows must fill a vector if that is a line. */
    void (*multiply_small)(const matmul *p, const matmul_members *all, range members);
} batch_kernels;
