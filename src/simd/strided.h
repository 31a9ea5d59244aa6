/* Partial vectors of scalars that lie apart. A whole one is v_take_strided. */
#pragma once

#include "simd/pieces.h"

/* An increment in bytes. Hidden from the compiler, it stays in one register. */
INLINE int64_t step_of(int64_t inc) {
    int64_t step = inc * SCALAR_BYTES;
    __asm__("" : "+r"(step));
    return step;
}

/* v, with the scalars from i on replaced by copies of the one at *p, which moves past it. */
INLINE vec v_fill_from(vec v, int64_t i, const scalar **p, int64_t step) {
    vec copies = v_load_repeated(*p, 1);
    *p = advanced(*p, step);
    return v_select(v_lanes_from(i * PARTS), copies, v);
}

/* The same with copies of the next quad of scalars. */
INLINE vec v_fill_quads_from(vec v, int64_t i, const scalar **p, int64_t step) {
    vec copies = v_repeat_quad(quad_strided(p, step));
    return v_select(v_lanes_from(i * PARTS), copies, v);
}

/* From 1 to VEC - 1 scalars that lie `step` bytes apart, and then zeros. Floats come a quad at a
 * time, as far as they can. */
INLINE vec v_take_few_strided(const scalar *p, int64_t step, int64_t count) {
    vec v = v_zero();
    int64_t i = 0;
    if (QUAD == 4)
        for (; i + QUAD <= count; i += QUAD) v = v_fill_quads_from(v, i, &p, step);
    for (; i < count; i++) v = v_fill_from(v, i, &p, step);
    return v_select(first_scalars(count), v, v_zero());
}
