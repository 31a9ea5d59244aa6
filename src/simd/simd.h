/* The vector vocabulary of the kernels. The build defines ISA, and ISA_HEADER to match.
 *
 * A vec is one register of LANES reals, which is VEC scalars. It takes C's operators. It is made
 * of 16-byte quads, within which shuffles are cheap on every processor.
 *
 * An instruction set's header defines, for the `real` of this compilation:
 *   mask, v_mask(bits)          the lanes whose bits are set; higher bits are ignored
 *   v_fma(a, b, c)              a*b + c, rounded once
 *   v_fma_masked(a, b, c, m)    the same in the lanes of m; the others keep c and raise no flag
 *   v_select(m, a, b)           a in the lanes of m, b in the others
 *   v_load_masked(p, m)         reads the lanes of m alone; the others are +0
 *   v_store_first(p, v, count)  writes the first `count` scalars alone
 *   v_load_quads(p, stride)     quad q comes from p + q*stride */
#pragma once

#include ISA_HEADER
#include "simd/shuffle.h"

INLINE mask first_scalars(int64_t count) { return v_mask((1U << count * PARTS) - 1); }

INLINE vec v_load_first(const scalar *p, int64_t count) {
    return count == VEC ? v_load(p) : v_load_masked(p, first_scalars(count));
}
