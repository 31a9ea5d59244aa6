#pragma once

#define VEC_REGISTERS 32
#include "simd/one_quad.h"

#include <arm_neon.h>

INLINE vec v_fma(vec a, vec b, vec c) { return BY_PRECISION(vfmaq_f32, vfmaq_f64)(c, a, b); }
