/* Every 64-bit Arm processor. */
#pragma once

#define VEC_BYTES 16
#define VEC_REGISTERS 32

#define OWN_VECTORS "simd/arm/neon/vectors.h"
