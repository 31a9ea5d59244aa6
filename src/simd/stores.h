/* Two more stores, for matrices that are updated where they lie. */
#pragma once

#include "simd/simd.h"

/* v_store_masked, for masks that change from one store to the next. Even where AVX2's masked store
 * is slow, it is then no slower than a branch for each lane. */
INLINE void v_store_ragged(scalar *p, vec v, mask m) {
#if defined INTRINSIC && VEC_BYTES == 32
    INTRINSIC(maskstore)((real *)p, (x86_word)m, v);
#else
    v_store_masked(p, v, m);
#endif
}

/* Writes quad q of v, a constant. */
INLINE void v_store_quad(scalar *p, vec v, int q) {
    four_floats quad = (vec_by_quads){v}.quad[q];
    memcpy(p, &quad, sizeof quad);
}
