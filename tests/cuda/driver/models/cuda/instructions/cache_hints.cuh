/* The model of src/cuda/instructions/cache_hints.cuh. It reads the byte, so that the sanitizer
 * checks the address. */
#pragma once

#include "launches.cuh"

DEVICE void prefetch_sector(const void *address) { (void)*(const volatile char *)address; }
