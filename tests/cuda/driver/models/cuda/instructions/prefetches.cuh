/* The model of src/cuda/instructions/prefetches.cuh. It reads both ends of the stretch, so that one
 * which is misaligned or leaves its operand is reported. */
#pragma once

#include "launches.cuh"

DEVICE void prefetch_stretch(const void *from, int bytes) {
    typedef char __attribute__((vector_size(16), may_alias)) unit;
    (void)*(const volatile unit *)from;
    (void)*(const volatile unit *)((const char *)from + bytes - sizeof(unit));
}
