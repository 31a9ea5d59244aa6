#pragma once

#define VEC_REGISTERS 32
#include "simd/one_quad.h"

#include <arm_neon.h>

INLINE vec v_fma(vec a, vec b, vec c) {
#if REAL_BYTES == 4
    return vfmaq_f32(c, a, b);
#else
    return vfmaq_f64(c, a, b);
#endif
}
