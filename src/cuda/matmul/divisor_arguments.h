/* Dividing a thread's number by what only the launch code knows, in two instructions. */
#pragma once

#include "cuda/blocks.h"

enum { SMALL_DIVISOR_BITS = 16 };

typedef struct {
    int value;
    int inverse; /* the next integer above 2^SMALL_DIVISOR_BITS / value */
} small_divisor;

#ifdef __device__
/* t / d, for t below THREADS. The inverse is off by at most 1, so the product is off by less than
 * THREADS, and that is at most 1 / d after the shift. */
static __device__ __forceinline__ int small_quotient(int t, small_divisor d) {
    return t * d.inverse >> SMALL_DIVISOR_BITS;
}
#else
static inline small_divisor small_divisor_of(int64_t value) {
    assert(value > 0 && value * THREADS <= 1 << SMALL_DIVISOR_BITS);
    return (small_divisor){(int)value, (1 << SMALL_DIVISOR_BITS) / (int)value + 1};
}
#endif
