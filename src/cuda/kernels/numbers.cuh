/* Arithmetic and loads, real or complex. */
#pragma once

#include "cuda/arguments.h"
#include "cuda/kernels/basics.cuh"

#define FMA BY_PRECISION(fmaf, fma)

/* A real number has an imaginary part of 0, and the compiler drops the arithmetic on that. */
DEVICE number make(real re, real im) { return BY_DOMAIN(((void)im, re), ((number){re, im})); }
DEVICE real re_of(number x) { return BY_DOMAIN(x, x.re); }
DEVICE real im_of(number x) { return BY_DOMAIN(((void)x, 0), x.im); }

DEVICE number zero(void) { return make(0, 0); }
DEVICE number from_real(real x) { return make(x, 0); }
DEVICE number real_part(number x) { return make(re_of(x), 0); }
DEVICE bool equals(number x, real value) { return re_of(x) == value && im_of(x) == 0; }
DEVICE number add(number a, number b) { return make(re_of(a) + re_of(b), im_of(a) + im_of(b)); }

DEVICE number conjugated_if(bool wanted, number x) {
    return make(re_of(x), wanted ? -im_of(x) : im_of(x));
}

DEVICE number multiply_add_real(real a, number x, number c) {
    return make(FMA(a, re_of(x), re_of(c)), IS_COMPLEX ? FMA(a, im_of(x), im_of(c)) : 0);
}

/* c + i im(a) x */
DEVICE number multiply_add_imaginary(number a, number x, number c) {
    if (!IS_COMPLEX) return c;
    return make(FMA(-im_of(a), im_of(x), re_of(c)), FMA(im_of(a), re_of(x), im_of(c)));
}

DEVICE number multiply_add(number a, number x, number c) {
    return multiply_add_imaginary(a, x, multiply_add_real(re_of(a), x, c));
}

/* Unlike a multiply_add to 0, these two keep the sign of a zero. */
DEVICE number real_multiple(real a, number x) { return make(a * re_of(x), a * im_of(x)); }
DEVICE number product_of(number a, number x) {
    return multiply_add_imaginary(a, x, real_multiple(re_of(a), x));
}

/* alpha x, and c + alpha x. An alpha or beta without an imaginary part multiplies as a real: its
 * zero would turn an infinite part of x into a NaN in the other. */
DEVICE number scaled(number alpha, number x) {
    return im_of(alpha) == 0 ? real_multiple(re_of(alpha), x) : product_of(alpha, x);
}

DEVICE number add_scaled(number alpha, number x, number c) {
    c = multiply_add_real(re_of(alpha), x, c);
    return im_of(alpha) == 0 ? c : multiply_add_imaginary(alpha, x, c);
}

DEVICE number from_lane_xor(number x, int lanes) {
    real re = __shfl_xor_sync(0xffffffff, re_of(x), lanes);
    return make(re, IS_COMPLEX ? __shfl_xor_sync(0xffffffff, im_of(x), lanes) : 0);
}

DEVICE number value_of(multiplier m) {
    if (!m.on_device) return m.value;
    if (IS_COMPLEX && m.is_real) return from_real(*(const real *)m.on_device);
    return *(const number *)m.on_device;
}

DEVICE number *first_of(matrix a) { return (number *)a.base; }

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
    if (!equals(beta, 0)) result = equals(beta, 1) ? old[at] : add_scaled(beta, old[at], result);
    return equals(alpha, 0) ? result : add_scaled(alpha, sum, result);
}

typedef struct __attribute__((aligned(16), may_alias)) {
    number e[PACK];
} pack;

DEVICE bool packs_are_aligned(const number *base, int64_t step) {
    return (uintptr_t)base % sizeof(pack) == 0 && step % PACK == 0;
}

/* `count` elements of a vector of n, in packs that start `gap` apart from element `first` on, with
 * zeros past its end. A thread gets the same numbers either way, whatever the address. */
DEVICE void load_vector(int count, int gap, const number *v, int64_t inc, int64_t first, int64_t n,
                        number *to) {
    if (inc == 1 && first + (count / PACK - 1) * gap + PACK <= n && packs_are_aligned(v, first)) {
        UNROLLED (k, count / PACK) {
            pack loaded = *(const pack *)(v + first + k * gap);
            UNROLLED (e, PACK) to[k * PACK + e] = loaded.e[e];
        }
    } else {
        UNROLLED (k, count) {
            int64_t i = first + k / PACK * gap + k % PACK;
            to[k] = i < n ? v[i * inc] : zero();
        }
    }
}
