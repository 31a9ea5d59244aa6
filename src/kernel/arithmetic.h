/* Arithmetic on vectors of scalars, written once for real and complex types. */
#pragma once

#include "core/bits.h"
#include "simd/pieces.h"

/* ---- Products ---- */

#define NEGATIVE_IF_EVEN(lane) ((lane) % 2 ? (real)0.0 : (real)-0.0)
#define NEGATIVE_IF_ODD(lane) ((lane) % 2 ? (real)-0.0 : (real)0.0)

INLINE vec flip_signs(vec v, vec signs) { return (vec)((ivec)v ^ (ivec)signs); }

/* For flip_signs: the sign bits of the real parts, or of the imaginary parts, if wanted. */
INLINE vec real_signs(bool wanted) {
    return wanted ? (vec){EACH_LANE(NEGATIVE_IF_EVEN)} : v_zero();
}

INLINE vec imaginary_signs(bool wanted) {
    return IS_COMPLEX && wanted ? (vec){EACH_LANE(NEGATIVE_IF_ODD)} : v_zero();
}

/* A multiplier x, ready for many products. For complex types
 *   a x       = a (xr,  xr) + swapped(a) (-xi, xi)
 *   conj(a) x = a (xr, -xr) + swapped(a) ( xi, xi)
 * so conjugating a costs nothing in the inner loop. Real types use `straight` alone. */
typedef struct {
    vec straight, swapped;
} factor;

/* The sign flips that make a factor for a, or for conj(a). */
INLINE factor signs_for(bool conjugated) {
    return (factor){imaginary_signs(conjugated), real_signs(!conjugated)};
}

INLINE factor complex_factor(vec real_parts, vec imaginary_parts, factor signs) {
    return (factor){flip_signs(real_parts, signs.straight),
                    flip_signs(imaginary_parts, signs.swapped)};
}

/* A different multiplier for each scalar of the vector. */
INLINE factor factor_each(vec x, factor signs) {
    return IS_COMPLEX ? complex_factor(v_real_parts(x), v_imaginary_parts(x), signs)
                      : (factor){x, x};
}

/* One multiplier for them all. */
INLINE factor factor_all(const scalar *x, factor signs) {
    vec first = v_splat(((const real *)x)[0]);
    return IS_COMPLEX ? complex_factor(first, v_splat(((const real *)x)[PARTS - 1]), signs)
                      : (factor){first, first};
}

/* a x */
INLINE vec multiply(vec a, factor x) {
    vec product = a * x.straight;
    return IS_COMPLEX ? v_fma(v_swap_parts(a), x.swapped, product) : product;
}

/* sum + a x */
INLINE vec multiply_add(vec a, factor x, vec sum) {
    sum = v_fma(a, x.straight, sum);
    return IS_COMPLEX ? v_fma(v_swap_parts(a), x.swapped, sum) : sum;
}

/* The same with a mask for each of the two multiply-adds. They differ only where a scalar of `a`
 * has a real part and nothing else, as on the diagonal of a Hermitian matrix. */
INLINE vec multiply_add_parts(vec a, factor x, vec sum, mask straight, mask swapped) {
    sum = v_fma_masked(a, x.straight, sum, straight);
    return IS_COMPLEX ? v_fma_masked(v_swap_parts(a), x.swapped, sum, swapped) : sum;
}

/* sum + a x in the lanes of m, and as v_fma_masked in the others. */
INLINE vec multiply_add_masked(vec a, factor x, vec sum, mask m) {
    return multiply_add_parts(a, x, sum, m, m);
}

/* A sum of products a x, or conj(a) x, from the sums of a xr and of a xi. */
INLINE vec join_parts(vec by_real, vec by_imaginary, factor signs) {
    if (!IS_COMPLEX) return by_real;
    return flip_signs(by_real, signs.straight) +
           flip_signs(v_swap_parts(by_imaginary), signs.swapped);
}

/* ---- Lines ---- */

/* The vectors in a line: 1, 2 or 4. */
enum { LINE_VECS = LINE / VEC };

/* The first steps of folding a line by halves, which leave one vector for v_fold. The remainders
 * only keep the indices of the cases that do not apply within the array. */
INLINE vec fold_line(const vec v[LINE_VECS]) {
    if (LINE_VECS == 1) return v[0];
    if (LINE_VECS == 2) return v[0] + v[1 % LINE_VECS];
    return (v[0] + v[2 % LINE_VECS]) + (v[1 % LINE_VECS] + v[3 % LINE_VECS]);
}

/* The lane bits of scalars `begin` up to `end`, as far as they lie between 0 and `limit`. */
INLINE uint64_t scalar_bits(int64_t begin, int64_t end, int limit) {
    uint64_t before_end = (1ULL << clamp(end, 0, limit) * PARTS) - 1;
    uint64_t from_begin = -1ULL << clamp(begin, 0, limit) * PARTS;
    return before_end & from_begin;
}

/* ---- alpha and beta ---- */

/* alpha or beta. One without an imaginary part multiplies as a real: as a complex number, its zero
 * would turn an infinite part into a NaN in the other. */
typedef struct {
    factor by;
    bool is_real;
} scaling;

/* With `conjugates`, it multiplies the conjugate of what it is given. */
INLINE scaling scaling_by(const scalar *x, bool conjugates) {
    return (scaling){factor_all(x, signs_for(conjugates)), is_real_number(x)};
}

/* Even in complex routines most scalings are real, above all by 1 and -1. */
INLINE bool is_by_real(scaling s) { return !IS_COMPLEX || __builtin_expect(s.is_real, true); }

/* s a */
INLINE vec scaled(vec a, scaling s) {
    return is_by_real(s) ? a * s.by.straight : multiply(a, s.by);
}

/* sum + s a */
INLINE vec add_scaled(vec a, scaling s, vec sum) {
    return is_by_real(s) ? v_fma(a, s.by.straight, sum) : multiply_add(a, s.by, sum);
}

/* alpha sum + beta y, the last step of every product. */
typedef struct {
    scaling alpha, beta;
    bool reads;  /* beta is not 0. If it is, y is never read, so a NaN in it does no harm. */
    bool scales; /* beta is not 1. */
} update;

INLINE update update_with(const scalar *alpha, const scalar *beta) {
    return (update){.alpha = scaling_by(alpha, false),
                    .beta = scaling_by(beta, false),
                    .reads = *beta != 0,
                    .scales = *beta != 1};
}

/* beta y, for the first `count` scalars at y. */
INLINE vec scaled_by_beta(const update *u, const scalar *y, int64_t count) {
    if (!u->reads) return v_zero();
    vec old = v_load_first(y, count);
    return u->scales ? scaled(old, u->beta) : old;
}

/* alpha sum + beta y, for the same. */
INLINE vec updated(const update *u, vec sum, const scalar *y, int64_t count) {
    return add_scaled(sum, u->alpha, scaled_by_beta(u, y, count));
}
