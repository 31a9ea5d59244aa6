/* x86 processors without AVX2 and FMA. Each multiply-add rounds twice, so the bits differ. */
#pragma once

#define VEC_REGISTERS 16
#define FUSES 0
#include "simd/one_quad.h"

INLINE vec v_fma(vec a, vec b, vec c) { return a * b + c; }
