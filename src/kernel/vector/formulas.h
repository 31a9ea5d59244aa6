/* What each kind of update does to a piece of x and y, at any register width. core/vector.h has the
 * formulas. `kind` is a constant wherever these are inlined, so no test of it is left at run time.
 */
#pragma once

#include "kernel/vector/kernels.h"

INLINE bool has_alpha(update_kind kind) {
    return kind == SCALE || kind == AXPY || kind == AXPBY || kind == ROTATE_BY_COMPLEX;
}

/* An update's factors, each in all the lanes of a register. A kind sets only those that it uses. */
typedef struct {
    vec filling;
    scaling alpha, beta; /* A complex sine is an alpha, of which H has the real part. */
    vec real_alpha;
    vec h11, h21, h12, h22;
} coefficients;

/* rotm's flag tells which entries of H are given. The others are implied:
 *
 *     below 0:  h11 h12      0:   1  h12      above 0:  h11   1
 *               h21 h22          h21  1                 -1   h22      */
INLINE void read_transform(const real *parameters, coefficients *k) {
    bool unit_diagonal = parameters[H_FLAG] == UNIT_DIAGONAL;
    bool off_diagonal_given = unit_diagonal || parameters[H_FLAG] < 0;
    k->h11 = v_splat(unit_diagonal ? 1 : parameters[H11]);
    k->h22 = v_splat(unit_diagonal ? 1 : parameters[H22]);
    k->h21 = v_splat(off_diagonal_given ? parameters[H21] : -1);
    k->h12 = v_splat(off_diagonal_given ? parameters[H12] : 1);
}

INLINE void read_rotation(real c, real s, coefficients *k) {
    k->h11 = v_splat(c);
    k->h22 = k->h11;
    k->h12 = v_splat(s);
    k->h21 = -k->h12;
}

INLINE coefficients coefficients_of(update_kind kind, bool alpha_is_real, const scalar *x,
                                    const void *factors) {
    const scalar *scalars = factors;
    const real *reals = factors;
    coefficients k = {0};
    if (kind == FILL && x) k.filling = v_load_repeated(x, 1);
    if (has_alpha(kind))
        k.alpha =
            (scaling){.by = factor_all(&scalars[0], signs_for(false)), .is_real = alpha_is_real};
    if (kind == AXPBY) k.beta = scaling_by(&scalars[1], false);
    if (kind == SCALE_BY_REAL) k.real_alpha = v_splat(reals[0]);
    if (kind == ROTATE) read_rotation(reals[0], reals[1], &k);
    if (kind == ROTATE_BY_COMPLEX) read_rotation(reals[PARTS], reals[0], &k);
    if (kind == TRANSFORM) read_transform(reals, &k);
    return k;
}

/* An alpha without an imaginary part multiplies as a real. A kernel asks this once, and then has a
 * loop for each answer. */
INLINE bool has_complex_alpha(update_kind kind, const void *factors) {
    return IS_COMPLEX && has_alpha(kind) && !is_real_number(factors);
}

/* y + alpha x. The two products of a complex alpha are as accurate in either order, and this one
 * passes the borderline cases of LAPACK's tests. */
INLINE vec plus_multiple(vec y, vec x, scaling alpha) {
    if (!alpha.is_real) y = v_fma(v_swap_parts(x), alpha.by.swapped, y);
    return v_fma(x, alpha.by.straight, y);
}

/* A value that is used twice is held in a register. The compiler would otherwise load it twice. */
INLINE vec load_operand(const scalar *from, int count, bool is_used_twice) {
    vec piece = v_load_piece(from, count);
    return is_used_twice ? v_in_register(piece) : piece;
}

typedef struct {
    vec x, y;
} pieces;

/* The new values of `count` scalars, which is a constant power of two up to VEC. */
INLINE pieces updated_pieces(update_kind kind, const coefficients *k, const scalar *x,
                             const scalar *y, int count) {
    if (kind == FILL) return (pieces){.y = k->filling};

    vec old_x = load_operand(x, count, has_matrix(kind) || (IS_COMPLEX && kind != COPY));
    if (kind == COPY) return (pieces){.y = old_x};
    if (kind == SCALE) return (pieces){.y = scaled(old_x, k->alpha)};
    if (kind == SCALE_BY_REAL) return (pieces){.y = old_x * k->real_alpha};

    vec old_y = load_operand(y, count, has_matrix(kind) || (IS_COMPLEX && kind == AXPBY));
    if (kind == AXPY) return (pieces){.y = plus_multiple(old_y, old_x, k->alpha)};
    if (kind == AXPBY) return (pieces){.y = add_scaled(old_x, k->alpha, scaled(old_y, k->beta))};
    if (kind == SWAP) return (pieces){.x = old_y, .y = old_x};
    pieces result = {.x = v_fma(k->h11, old_x, k->h12 * old_y),
                     .y = v_fma(k->h22, old_y, k->h21 * old_x)};
    if (kind == ROTATE_BY_COMPLEX && !k->alpha.is_real) {
        /* s and -conj(s) have the same imaginary part. */
        result.x = v_fma(v_swap_parts(old_y), k->alpha.by.swapped, result.x);
        result.y = v_fma(v_swap_parts(old_x), k->alpha.by.swapped, result.y);
    }
    return result;
}

/* x is stored last, as in the reference BLAS. That decides the result where x is y. */
INLINE void update_piece(update_kind kind, const coefficients *k, scalar *x, scalar *y, int count) {
    pieces result = updated_pieces(kind, k, x, y, count);
    v_store_piece(y, result.y, count);
    if (stores_to_x(kind)) v_store_piece(x, result.x, count);
}
