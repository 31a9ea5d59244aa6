/* The model of src/cuda/instructions/register_limits.cuh. See ../../../register_limits.c. */
#pragma once

#include "launches.cuh"

void warp_limit_registers(int limit, const char *place);
#define LOWER_REGISTER_LIMIT(limit) warp_limit_registers(limit, HERE)
#define RAISE_REGISTER_LIMIT(limit) warp_limit_registers(limit, HERE)
