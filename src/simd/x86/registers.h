/* The operations of simd/vectors.h that every x86 set shares. "v" is any vector register. */
#pragma once

#define v_in_register v_in_register
INLINE vec v_in_register(vec v) {
    __asm__("" : "+v"(v));
    return v;
}

#define real_in_register real_in_register
INLINE real real_in_register(real x) {
    __asm__("" : "+v"(x));
    return x;
}
