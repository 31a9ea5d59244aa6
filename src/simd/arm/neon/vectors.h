/* NEON's own operations of simd/vectors.h. */
#pragma once

#include <arm_neon.h>

#define v_fma v_fma
INLINE vec v_fma(vec a, vec b, vec c) { return BY_PRECISION(vfmaq_f32, vfmaq_f64)(c, a, b); }
