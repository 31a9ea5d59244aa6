/* The steps of substitution, x[i] = (b[i] - sum of A(i,j) x[j]) / A(i,i). Each x waits for the one
 * before it, so they are scalar: moving a value between lanes would lengthen that chain.
 *
 * A is never conjugated here. conj(A) x = b is solved as A conj(x) = conj(b). */
#pragma once

#include "core/divide.h"
#include "kernel/solve/kernels.h"

#if IS_COMPLEX
INLINE scalar minus_product(scalar rest, scalar a, scalar x) {
    return scalar_of(fused(__imag__ a, __imag__ x, fused(-__real__ a, __real__ x, __real__ rest)),
                     fused(-__imag__ a, __real__ x, fused(-__real__ a, __imag__ x, __imag__ rest)));
}

INLINE scalar product(scalar a, scalar x) {
    return scalar_of(fused(-__imag__ a, __imag__ x, __real__ a * __real__ x),
                     fused(__imag__ a, __real__ x, __real__ a * __imag__ x));
}
#else
INLINE scalar minus_product(scalar rest, scalar a, scalar x) { return fused(-a, x, rest); }
INLINE scalar product(scalar a, scalar x) { return a * x; }
#endif

#if IS_COMPLEX
INLINE bool may_miss_exact_quotient(scalar rest, scalar divisor) {
    (void)rest, (void)divisor;
    return false;
}
#else
INLINE real_bits fraction_of(real x) {
    return magnitude_bits(x) << (8 * REAL_BYTES - FRACTION_BITS);
}

/* 49 * (1/49) is not 1. If rest/divisor is a number q, and the product by the reciprocal is not q,
 * then they differ by a power of two. So the remainder, rest - product * divisor, which is
 * (q - product) * divisor, has the divisor's own fraction. It is exact if the multiply-add is
 * fused, and if `rest` is 0 or so large that the remainder's last bit is a normal number. */
INLINE bool may_miss_exact_quotient(real rest, real divisor) {
    /* The remainder's last bit lies two fractions below `rest`, with a few bits for carries. */
    enum { LEAST_EXPONENT = 2 * FRACTION_BITS + 4 };
    const real_bits least_rest = (real_bits)LEAST_EXPONENT << FRACTION_BITS;
    if (fraction_of(divisor) == 0) return false; /* a power of two has an exact reciprocal */
    if (!FUSES || __builtin_expect(magnitude_bits(rest) - 1 < least_rest, false)) return true;
    /* Sharing this product with the caller would put a move between registers into the chain. */
    real product = real_in_register(rest) * reciprocal_of(divisor);
    real remainder = fused(-product, divisor, rest);
    return __builtin_expect(fraction_of(remainder) == fraction_of(divisor), false);
}
#endif

/* The reciprocal does not wait for `rest`, as a division would. Nor does the next row wait for the
 * checks, because the processor foresees that they pass. */
INLINE scalar over_diagonal(scalar rest, const scalar *diagonal, bool unit) {
    if (unit) return rest;
    if (__builtin_expect(!has_safe_reciprocal(*diagonal), false)) return quotient(rest, *diagonal);
    scalar reciprocal = reciprocal_of(*diagonal);
    if (may_miss_exact_quotient(rest, *diagonal)) return quotient(rest, *diagonal);
    return product(reciprocal, rest);
}

/* A copy of the arguments that no store can alias. */
typedef struct {
    matrix a;
    int64_t n;
    scalar *x;
    const scalar *found; /* the x of the columns */
    bool far_band;       /* whether short columns are prefetched */
    bool far_columns;    /* whether each panel prefetches the next */
} linear_system;

/* Row 0 of a column, and the distance from there to the next column's. */
typedef struct {
    const scalar *at;
    int64_t step;
} cursor;

INLINE cursor cursor_at(const matrix *a, int64_t j) {
    return (cursor){a->base + j * a->step + a->curve * (j * (j - 1) >> 1), a->step + a->curve * j};
}

INLINE void move_cursor(const matrix *a, cursor *c, bool forwards) {
    if (!forwards) c->step -= a->curve;
    c->at += forwards ? c->step : -c->step;
    if (forwards) c->step += a->curve;
}

/* The number of the row or column that lies `place` from the side with the longest columns. */
INLINE int64_t index_of(bool lower, int64_t n, int64_t place) {
    return lower ? place : n - 1 - place;
}

/* The tile on the diagonal. Each x is subtracted from the later rows. A ragged tile skips its first
 * steps. The +0 hides whether a masked lane has had +0 added to it. */
INLINE void solve_plain_tile(bool lower, const linear_system *s, int64_t tile) {
    const matrix *a = &s->a;
    int direction = lower ? 1 : -1;
    int64_t skipped = max((tile + 1) * LINE - s->n, 0);
    int64_t origin = index_of(lower, s->n, tile * LINE - skipped);
    scalar *x = s->x + origin;
    cursor column = cursor_at(a, index_of(lower, s->n, tile * LINE));
    column.at += origin;
    scalar rest[LINE];
    UNROLLED (r, LINE) {
        rest[r] = 0;
        if (r >= skipped) rest[r] = conjugate_if(a->conjugated, x[r * direction] + rest[r]);
    }
    UNROLLED (c, LINE) {
        if (c < skipped) continue;
        scalar found = over_diagonal(rest[c], column.at + c * direction, a->unit);
        x[c * direction] = conjugate_if(a->conjugated, found);
        UNROLLED (r, LINE)
            if (r > c) rest[r] = minus_product(rest[r], column.at[r * direction], found);
        move_cursor(a, &column, lower);
    }
}

/* Each row takes the earlier x. A ragged tile skips its last steps. `dots` goes by place. */
INLINE void solve_transposed_tile(bool lower, const linear_system *s, int64_t tile,
                                  const scalar *dots) {
    const matrix *a = &s->a;
    int direction = lower ? -1 : 1;
    int64_t count = min(s->n - tile * LINE, LINE);
    int64_t origin = index_of(lower, s->n, tile * LINE + count - 1);
    scalar *x = s->x + origin;
    cursor column = cursor_at(a, origin);
    column.at += origin;
    scalar found[LINE];
    UNROLLED (c, LINE) {
        if (c >= count) break;
        scalar rest = conjugate_if(a->conjugated, x[c * direction] - dots[LINE - 1 - c]);
        UNROLLED (r, LINE)
            if (r < c) rest = minus_product(rest, column.at[r * direction], found[r]);
        found[c] = over_diagonal(rest, column.at + c * direction, a->unit);
        x[c * direction] = conjugate_if(a->conjugated, found[c]);
        move_cursor(a, &column, !lower);
    }
}
