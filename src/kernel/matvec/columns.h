/* The columns kernel for any band or triangle, which also prefetches a large one. */
#pragma once

#include "kernel/matvec/panel.h"
#include "simd/processor.h"

/* Beyond these sizes, A is taken to come from memory or from the L3 cache. */
enum { FAR_TRIANGLE = 12 << 20, FAR_BAND = 2 << 20 };

INLINE int64_t bytes_held(const matrix *a, int64_t m) {
    int64_t rows = min(diagonals_held(a), m);
    return rows * (m - rows / 2) * SCALAR_BYTES;
}

INLINE bool prefetches_columns(const matrix *a, int64_t m) {
    return bytes_held(a, m) > FAR_TRIANGLE && !streams_columns(diagonals_held(a) * SCALAR_BYTES);
}

columns_kernel PER_ISA(multiply_any_columns);
