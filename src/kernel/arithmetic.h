/* Multiplying vectors of scalars, real or complex, and what every kernel file needs besides. */
#pragma once

#include "kernel/family.h"
#include "simd/pieces.h"

/* The link name of something that exists once per type and instruction set. */
#define PER_ISA(name) PASTE(TYPED(name), _, ISA, )

/* Defines a family's table, in which each listed member f is PER_ISA(f). */
#define KERNEL_PROTOTYPE(f) __typeof__(*(this_family){0}.f) PER_ISA(f);
#define KERNEL_ENTRY(f) .f = PER_ISA(f),
#define KERNEL_TABLE(family, LIST, ...)                                                            \
    typedef family this_family;                                                                    \
    LIST(KERNEL_PROTOTYPE)                                                                         \
    const this_family PER_ISA(family) = {LIST(KERNEL_ENTRY) __VA_ARGS__}

#define NEGATIVE_IF_EVEN(lane) ((lane) % 2 ? (real)0.0 : (real)-0.0)
#define NEGATIVE_IF_ODD(lane) ((lane) % 2 ? (real)-0.0 : (real)0.0)

INLINE vec flip_signs(vec v, vec signs) { return (vec)((ivec)v ^ (ivec)signs); }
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

INLINE vec multiply(vec a, factor x) {
    vec product = a * x.straight;
    return IS_COMPLEX ? v_fma(v_swap_parts(a), x.swapped, product) : product;
}

INLINE vec multiply_add(vec a, factor x, vec sum) {
    sum = v_fma(a, x.straight, sum);
    return IS_COMPLEX ? v_fma(v_swap_parts(a), x.swapped, sum) : sum;
}

/* The two masks differ only where a scalar of `a` has a real part and nothing else. */
INLINE vec multiply_add_parts(vec a, factor x, vec sum, mask straight, mask swapped) {
    sum = v_fma_masked(a, x.straight, sum, straight);
    return IS_COMPLEX ? v_fma_masked(v_swap_parts(a), x.swapped, sum, swapped) : sum;
}

INLINE vec multiply_add_masked(vec a, factor x, vec sum, mask m) {
    return multiply_add_parts(a, x, sum, m, m);
}

/* A sum of products a x, or conj(a) x, from the sums of a xr and of a xi. */
INLINE vec join_parts(vec by_real, vec by_imaginary, factor signs) {
    if (!IS_COMPLEX) return by_real;
    return flip_signs(by_real, signs.straight) +
           flip_signs(v_swap_parts(by_imaginary), signs.swapped);
}

enum { LINE_VECS = LINE / VEC };

/* The first steps of folding a line by halves, which leave one vector for v_fold. */
INLINE vec fold_line(const vec v[LINE_VECS]) {
    if (LINE_VECS == 1) return v[0];
    if (LINE_VECS == 2) return v[0] + v[1 % LINE_VECS];
    return (v[0] + v[2 % LINE_VECS]) + (v[1 % LINE_VECS] + v[3 % LINE_VECS]);
}

/* The lane bits of scalars `begin` up to `end`, as far as they lie between 0 and `limit`. */
INLINE uint64_t scalar_bits(int64_t begin, int64_t end, int limit) {
    return ((1ULL << clamp(end, 0, limit) * PARTS) - 1) & -1ULL << clamp(begin, 0, limit) * PARTS;
}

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

/* Most are, even in complex routines: 1 and -1 above all. */
INLINE bool is_by_real(scaling s) { return !IS_COMPLEX || __builtin_expect(s.is_real, true); }

INLINE vec scaled(vec a, scaling s) {
    return is_by_real(s) ? a * s.by.straight : multiply(a, s.by);
}

INLINE vec add_scaled(vec a, scaling s, vec sum) {
    return is_by_real(s) ? v_fma(a, s.by.straight, sum) : multiply_add(a, s.by, sum);
}

/* alpha sum + beta y, the last step of every product. */
typedef struct {
    scaling alpha, beta;
    bool reads, scales; /* beta is not 0; nor is it 1 */
} update;

INLINE update update_with(const scalar *alpha, const scalar *beta) {
    return (update){scaling_by(alpha, false), scaling_by(beta, false), *beta != 0, *beta != 1};
}

INLINE vec scaled_by_beta(const update *u, const scalar *y, int64_t count) {
    if (!u->reads) return v_zero();
    vec old = v_load_first(y, count);
    return u->scales ? scaled(old, u->beta) : old;
}

INLINE vec updated(const update *u, vec sum, const scalar *y, int64_t count) {
    return add_scaled(sum, u->alpha, scaled_by_beta(u, y, count));
}
