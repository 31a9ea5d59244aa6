/* The model of src/cuda/instructions/addresses.cuh. */
#pragma once

#include "launches.cuh"

DEVICE void *kept_shared(const void *pointer) { return (void *)pointer; }
DEVICE void *kept_global(const void *pointer) { return (void *)pointer; }
