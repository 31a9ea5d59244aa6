/* The vocabulary of arithmetic, masks, loads and stores. simd.h says how a vocabulary works. */
#pragma once

#include "simd/quad.h"

/* ---- Masks ---- */

/* A set of lanes, which takes C's bitwise operators. By default it is an integer with a bit for
 * each lane. A set with another MASK_TYPE defines all six operations of this section. */
#ifdef MASK_TYPE
typedef MASK_TYPE mask;
#else
typedef uint32_t mask;
#endif

/* How far from lane 0 the edge of a mask may be asked for, either way. */
enum { MASK_REACH = 32 };

/* The lanes whose bits are set. Higher bits are ignored. */
INLINE mask v_mask(uint32_t bits);

/* The lanes in which a comparison holds. */
INLINE mask v_mask_of(ivec holds);

/* The lanes from `first` on, and those before `end`. Both lie within MASK_REACH. */
INLINE mask v_lanes_from(int64_t first);
INLINE mask v_lanes_before(int64_t end);

/* a in the lanes of m, and b in the others. */
INLINE vec v_select(mask m, vec a, vec b);

/* Reads the lanes of m alone. The others are +0. */
INLINE vec v_load_masked(const scalar *p, mask m);

/* ---- Arithmetic ---- */

/* a b + c, rounded once unless FUSES is 0. The default calls C's fma() for each lane, so this is
 * the first operation for a set to replace. */
INLINE vec v_fma(vec a, vec b, vec c);

/* c - a b, with the bits of v_fma(-a, b, c). On x86, gcc would spend an instruction on that sign if
 * -a has several uses. */
INLINE vec v_fnma(vec a, vec b, vec c);

/* v_fma in the lanes of m. The others are c or c + 0, and raise no flag. A sum must end with
 * v_settle_zero to hide which. */
INLINE vec v_fma_masked(vec a, vec b, vec c, mask m);

/* Correctly rounded, so that every instruction set agrees. */
INLINE vec v_sqrt(vec v);

/* These return their argument, and may hide where it came from. A compiler would otherwise load it
 * again for each use. */
INLINE vec v_in_register(vec v);
INLINE real real_in_register(real x);

/* Adds the upper half of v to the lower until a quad is left, as doubles or as floats. */
INLINE four_floats v_fold_to_quad(vec v, bool doubles);

/* ---- Floats as doubles ---- */

/* The lower (0) or upper (1) half of a vector of floats. */
INLINE wide_vec v_widened(vec v, int half);

/* Half a vector of floats from memory. */
INLINE wide_vec v_load_widened(const scalar *p);

/* sum + a b, for widened floats. Their products are exact, so fusing makes no difference. */
INLINE wide_vec v_add_exact_product(wide_vec a, wide_vec b, wide_vec sum);

/* ---- Magnitudes ----
 *
 * They are compared by their bits, which raises no flag. As integers, numbers without a sign keep
 * their order, and every NaN lies above infinity. */

/* `greater` in the lanes where a > b, and `other` in the rest. */
INLINE ivec i_if_greater(ivec a, ivec b, ivec greater, ivec other);
INLINE ivec i_max(ivec a, ivec b);
INLINE ivec i_min(ivec a, ivec b);

/* Bit l is set if a >= b in lane l. */
INLINE uint32_t i_at_least_bits(ivec a, ivec b);

/* |v| where that is below `limit`, a power of two. Elsewhere, NaN included, it is the limit or a
 * little more. A signalling NaN may stay a NaN. */
INLINE vec v_abs_up_to(vec v, real limit);

/* The limit for a v_abs_up_to that takes the minimum of 32-bit words, because AVX2 and SSE2 have
 * none of 64 bits. It cuts only the upper word of a double. */
INLINE word_vec limit_for_words(real limit) {
    return (word_vec)((ivec)v_splat(limit) | BY_PRECISION(0, INT32_MAX));
}

/* ---- Loads ---- */

/* The first `count` scalars, a constant power of two up to VEC, and then zeros. Unlike a masked
 * load, this takes the values of a recent v_store_piece without a stall. */
INLINE vec v_load_piece(const scalar *p, int count);

/* Quad q comes from p + q * stride. */
INLINE vec v_load_quads(const scalar *p, int64_t stride);

/* Quad q comes from at[q]. */
INLINE vec v_load_apart(real *const at[VEC_QUADS]);

/* Fills a vector with copies of one quad. */
INLINE vec v_repeat_quad(four_floats quad);

/* Fills a vector with copies of the 16 or 32 bytes at p, which are fewer than its own. */
INLINE vec v_load_repeated_quads(const scalar *p, int bytes);

/* Loads scalars that lie `step` bytes apart, and moves *p past them. Gather instructions are slower
 * than single loads on most processors. */
INLINE vec v_take_strided(const scalar **p, int64_t step);

/* ---- Stores ---- */

/* Writes the first `count` scalars alone. */
INLINE void v_store_first(scalar *p, vec v, int64_t count);

/* The same for a constant power of two up to VEC, with one plain store. */
INLINE void v_store_piece(scalar *p, vec v, int count);

/* Writes the lanes of m alone. */
INLINE void v_store_masked(scalar *p, vec v, mask m);

/* The same, for masks that change from one store to the next. Even where AVX2's masked store is
 * slow, it is then no slower than a branch for each lane. */
INLINE void v_store_ragged(scalar *p, vec v, mask m);

/* Writes quad q of v, a constant. */
INLINE void v_store_quad(scalar *p, vec v, int q);

/* A store to a multiple of VEC_BYTES that may pass the caches by. The fence must follow the last of
 * them. */
INLINE void v_stream(scalar *p, vec v);
INLINE void v_stream_fence(void);

#ifdef OWN_VECTORS
#include OWN_VECTORS
#endif
#include "simd/portable/vectors.h"
