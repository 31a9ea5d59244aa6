/* Included first, this gives a file 16-byte vectors that round as its instruction set's own do.
 * Arithmetic on single scalars costs twice as much in the widest registers. */
#pragma once

#include "core/scalar.h"

#define IS_WIDE_avx2 1
#define IS_WIDE_avx512 1

#if PASTE(IS_WIDE_, ISA, , )
#undef ISA_HEADER
#define ISA_HEADER "simd/narrow.h"
#define VEC_REGISTERS 16
#include "simd/one_quad.h"

#include <immintrin.h>

INLINE vec v_fma(vec a, vec b, vec c) { return BY_PRECISION(_mm_fmadd_ps, _mm_fmadd_pd)(a, b, c); }
#endif
