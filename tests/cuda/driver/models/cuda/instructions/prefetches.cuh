/* The model of src/cuda/instructions/prefetches.cuh. It reads the ends of what is asked for, so
 * that an address which is misaligned or outside its operand is reported. */
#pragma once

#include "launches.cuh"

DEVICE void prefetch_stretch(const void *from, int bytes) {
    typedef char __attribute__((vector_size(16), may_alias)) unit;
    (void)*(const volatile unit *)from;
    (void)*(const volatile unit *)((const char *)from + bytes - sizeof(unit));
}

DEVICE void prefetch_sector(const void *address) { (void)*(const volatile char *)address; }
