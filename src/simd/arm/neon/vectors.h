/* NEON's own operations of simd/vectors.h. */
#pragma once

#include <arm_neon.h>

#define v_fma v_fma
INLINE vec v_fma(vec a, vec b, vec c) { return BY_PRECISION(vfmaq_f32, vfmaq_f64)(c, a, b); }

#define v_sqrt v_sqrt
INLINE vec v_sqrt(vec v) { return BY_PRECISION(vsqrtq_f32, vsqrtq_f64)(v); }
