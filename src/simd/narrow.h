/* Included first, this gives a file 16-byte vectors that round as its instruction set's own do.
 * Arithmetic on single scalars costs twice as much in the widest registers.
 *
 * A wider set names its operations for these vectors in OWN_NARROW, or else gets the defaults.
 * Such a file uses no vocabulary but that of vectors.h. */
#pragma once

#ifdef LANES
#error "simd/narrow.h must come before every other header of the kernels"
#endif

#include ISA_HEADER

#if VEC_BYTES > 16
#undef VEC_BYTES
#undef VEC_REGISTERS
#undef WIDE_SHUFFLES
#undef MASK_TYPE
#undef OWN_VECTORS

#define VEC_BYTES 16
#define VEC_REGISTERS 16
#ifdef OWN_NARROW
#define OWN_VECTORS OWN_NARROW
#endif
#endif

#include "simd/simd.h"
