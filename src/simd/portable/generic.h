/* The instruction set of any processor. It gives the bits of the others, by C's fma(). */
#pragma once

#define VEC_BYTES 16
#define VEC_REGISTERS 16

#ifdef __x86_64__
#define OWN_VECTORS "simd/x86/registers.h"
#endif
