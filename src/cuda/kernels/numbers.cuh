/* Arithmetic and loads, real or complex. */
#pragma once

#include "cuda/arguments.h"
#include "cuda/kernels/basics.cuh"

#if REAL_BYTES == 4
#define FMA fmaf
#else
#define FMA fma
#endif

#if IS_COMPLEX
DEVICE number make(real re, real im) {
    number x = {re, im};
    return x;
}

DEVICE number zero(void) { return make(0, 0); }
DEVICE number from_real(real x) { return make(x, 0); }
DEVICE bool equals(number x, real value) { return x.re == value && x.im == 0; }
DEVICE number add(number a, number b) { return make(a.re + b.re, a.im + b.im); }
DEVICE number conjugated_if(bool wanted, number x) { return make(x.re, wanted ? -x.im : x.im); }
DEVICE number real_part(number x) { return make(x.re, 0); }

/* With the real part of a alone. */
DEVICE number multiply_add_real(number a, number b, number c) {
    return make(FMA(a.re, b.re, c.re), FMA(a.re, b.im, c.im));
}

DEVICE number multiply_add(number a, number b, number c) {
    c = multiply_add_real(a, b, c);
    return make(FMA(-a.im, b.im, c.re), FMA(a.im, b.re, c.im));
}

DEVICE number from_lane_xor(number x, int lanes) {
    real re = __shfl_xor_sync(0xffffffff, x.re, lanes);
    return make(re, __shfl_xor_sync(0xffffffff, x.im, lanes));
}
#else
DEVICE number zero(void) { return 0; }
DEVICE number from_real(real x) { return x; }
DEVICE bool equals(number x, real value) { return x == value; }
DEVICE number add(number a, number b) { return a + b; }
DEVICE number real_part(number x) { return x; }
DEVICE number multiply_add(number a, number b, number c) { return FMA(a, b, c); }
DEVICE number multiply_add_real(number a, number b, number c) { return FMA(a, b, c); }
DEVICE number from_lane_xor(number x, int lanes) { return __shfl_xor_sync(0xffffffff, x, lanes); }

DEVICE number conjugated_if(bool wanted, number x) {
    (void)wanted;
    return x;
}
#endif

DEVICE number value_of(multiplier m) {
    if (!m.on_device) return m.value;
    if (IS_COMPLEX && m.is_real) return from_real(*(const real *)m.on_device);
    return *(const number *)m.on_device;
}

DEVICE const number *member_at(const location *l, int64_t member) {
    const number *first = (l->list ? l->list[member] : l->base + member * l->stride) + l->offset;
#ifdef __CUDACC__ /* it cannot know that a pointer from a list is to global memory */
    size_t address = __cvta_generic_to_global(first);
    asm("" : "+l"(address));
    first = (const number *)__cvta_global_to_generic(address);
#endif
    return first;
}

/* alpha sum + beta old, the last step of a product. A factor of 0 leaves its term out. */
DEVICE number updated(number alpha, number sum, number beta, const number *old, int64_t at) {
    number result = zero();
    if (!equals(beta, 0)) result = equals(beta, 1) ? old[at] : multiply_add(beta, old[at], result);
    return equals(alpha, 0) ? result : multiply_add(alpha, sum, result);
}

typedef struct __attribute__((aligned(16), may_alias)) {
    number e[PACK];
} pack;

DEVICE bool packs_are_aligned(const number *base, int64_t step) {
    return (uintptr_t)base % sizeof(pack) == 0 && step % PACK == 0;
}

/* A thread gets the same numbers either way, so no result depends on an address. */
DEVICE pack load_pack(bool aligned, const number *from) {
    if (aligned) return *(const pack *)from;
    pack loaded;
    UNROLLED (e, PACK) loaded.e[e] = from[e];
    return loaded;
}
