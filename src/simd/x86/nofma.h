/* x86 processors without AVX2 and FMA. Each multiply-add rounds twice, so the bits differ. */
#pragma once

#define VEC_BYTES 16
#define VEC_REGISTERS 16
#define FUSES 0

#define OWN_VECTORS "simd/x86/registers.h"
