/* What each kind of update does to a piece of x and y, at any register width. */
#pragma once

#include "kernel/vector/kernels.h"

typedef struct {
    vec filling;
    scaling alpha, beta;
    vec h11, h21, h12, h22;
} coefficients;

INLINE bool has_alpha(update_kind kind) { return kind == SCALE || kind == AXPY || kind == AXPBY; }

INLINE coefficients coefficients_of(update_kind kind, bool real_alpha, const scalar *x,
                                    const void *factors) {
    coefficients k = {0};
    const real *first = factors;
    if (kind == FILL && x) k.filling = v_load_repeated(x, 1);
    if (has_alpha(kind)) k.alpha = (scaling){factor_all(factors, signs_for(false)), real_alpha};
    if (kind == AXPBY) k.beta = scaling_by((const scalar *)factors + 1, false);
    if (kind == SCALE_BY_REAL || kind == ROTATE) k.h11 = k.h22 = v_splat(first[0]);
    if (kind == ROTATE) {
        k.h12 = v_splat(first[1]);
        k.h21 = -k.h12;
    }
    if (kind == TRANSFORM) {
        bool unit_diagonal = first[H_FLAG] == UNIT_DIAGONAL;
        bool off_diagonal_given = unit_diagonal || first[H_FLAG] < 0;
        k.h11 = v_splat(unit_diagonal ? 1 : first[H11]);
        k.h22 = v_splat(unit_diagonal ? 1 : first[H22]);
        k.h21 = v_splat(off_diagonal_given ? first[H21] : -1);
        k.h12 = v_splat(off_diagonal_given ? first[H12] : 1);
    }
    return k;
}

/* call(kind, real_alpha, ..., factors), with a constant that keeps the test out of the loops. */
#define WITH_KIND_OF_ALPHA(call, kind, factors, ...)                                               \
    (IS_COMPLEX && has_alpha(kind) && !is_real_number(factors)                                     \
         ? call(kind, false, __VA_ARGS__, factors)                                                 \
         : call(kind, true, __VA_ARGS__, factors))

typedef struct {
    vec x, y;
} pieces;

/* y + a alpha. Either order of the two complex terms is as accurate; see docs/testing.md. */
INLINE vec plus_multiple(vec y, vec a, scaling alpha) {
    if (!alpha.is_real) y = v_fma(v_swap_parts(a), alpha.by.swapped, y);
    return v_fma(a, alpha.by.straight, y);
}

/* The new values of `count` scalars, a constant power of two. */
INLINE pieces updated_pieces(update_kind kind, const coefficients *k, const scalar *x,
                             const scalar *y, int count) {
    if (kind == FILL) return (pieces){.y = k->filling};
    vec a = v_load_piece(x, count);
    if (kind >= ROTATE || (IS_COMPLEX && kind != COPY)) a = v_in_register(a);
    if (kind == COPY) return (pieces){.y = a};
    if (kind == SCALE) return (pieces){.y = scaled(a, k->alpha)};
    if (kind == SCALE_BY_REAL) return (pieces){.y = a * k->h11};
    vec b = v_load_piece(y, count);
    if (kind >= ROTATE || (IS_COMPLEX && kind == AXPBY)) b = v_in_register(b);
    if (kind == AXPY) return (pieces){.y = plus_multiple(b, a, k->alpha)};
    if (kind == AXPBY) return (pieces){.y = add_scaled(a, k->alpha, scaled(b, k->beta))};
    if (kind == SWAP) return (pieces){b, a};
    return (pieces){v_fma(k->h11, a, k->h12 * b), v_fma(k->h22, b, k->h21 * a)};
}

/* Where x is y, the reference's last store decides, and that is to x. */
INLINE void update_piece(update_kind kind, const coefficients *k, scalar *x, scalar *y, int count) {
    pieces p = updated_pieces(kind, k, x, y, count);
    v_store_piece(y, p.y, count);
    if (kind >= SWAP) v_store_piece(x, p.x, count);
}
