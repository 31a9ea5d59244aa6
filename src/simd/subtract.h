/* A fused multiply and subtract. gcc does not make one of v_fma(-a, b, c) on x86 if -a has several
 * uses, and spends an instruction on the sign instead. */
#pragma once

#include "simd/simd.h"

/* c - a b, with the bits of v_fma(-a, b, c). */
INLINE vec v_fnma(vec a, vec b, vec c) {
#ifdef INTRINSIC
    return INTRINSIC(fnmadd)(a, b, c);
#else
    return v_fma(-a, b, c);
#endif
}
