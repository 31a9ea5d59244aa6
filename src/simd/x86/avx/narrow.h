/* The operations of simd/vectors.h for the 16-byte vectors of simd/narrow.h. */
#pragma once

#include "simd/x86/registers.h"

#include <immintrin.h>

#define v_fma v_fma
INLINE vec v_fma(vec a, vec b, vec c) { return BY_PRECISION(_mm_fmadd_ps, _mm_fmadd_pd)(a, b, c); }
