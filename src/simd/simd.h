/* The vector vocabulary of the kernels. The build defines ISA, and ISA_HEADER to match.
 *
 * A vec is one register of LANES reals, which is VEC scalars. It takes C's operators. It is made
 * of 16-byte quads, within which shuffles are cheap on every processor.
 *
 * An instruction set's header defines, for the `real` of this compilation:
 *   mask, v_mask(bits)          the lanes whose bits are set; higher bits are ignored
 *   v_lanes_from(first)         the mask of the lanes from `first` on; |first| <= MASK_REACH
 *   v_lanes_before(end)         the mask of the others. Masks take C's bitwise operators.
 *   v_fma(a, b, c)              a*b + c, rounded once, unless it also defines FUSES as 0
 *   v_fma_masked(a, b, c, m)    the same in the lanes of m; the others are c or c + 0 and raise
 *                               no flag. A sum must end with v_settle_zero to hide which.
 *   v_select(m, a, b)           a in the lanes of m, b in the others
 *   v_load_masked(p, m)         reads the lanes of m alone; the others are +0
 *   v_store_first(p, v, count)  writes the first `count` scalars alone
 *   v_load_quads(p, stride)     quad q comes from p + q*stride
 * Those of the wider x86 sets also define half_of, and X86(name), the intrinsic at their width. */
#pragma once

#include ISA_HEADER
#include "simd/shuffle.h"

#ifndef FUSES
#define FUSES 1
#endif

INLINE vec v_settle_zero(vec sum) { return sum + v_in_register(v_zero()); }

INLINE mask first_scalars(int64_t count) { return v_lanes_before(count * PARTS); }

INLINE vec v_load_first(const scalar *p, int64_t count) {
    return count == VEC ? v_load(p) : v_load_masked(p, first_scalars(count));
}
