/* What the factorisation and the solves share: the order of the steps, and their pivots.
 *
 * The upper half is factored from its last column back. With both indices reversed it is a lower
 * half, so all the code is written for that, and rows and columns count in the order of the steps:
 *
 *     lower    0 . . .        upper    3 x x x
 *              x 1 . .                 . 2 x x
 *              x x 2 .                 . . 1 x
 *              x x x 3                 . . . 0
 *
 * A kernel does not mind which way its rows count, and gets them as they lie in memory. */
#pragma once

#include "cpu/matmul/matmul.h"
#include "cpu/vector/steps.h"
#include "kernel/indefinite/kernels.h"
#include "lapack/indefinite/bits.h"
#include "lapack/indefinite/indefinite.h"

KERNEL_FAMILY(indefinite_kernels)

/* ---- Counting in the order of the steps ---- */

/* Element (i, j) is at origin + i*down + j*across. Either both steps are negative or neither. */
typedef struct {
    scalar *origin;
    int64_t down, across;
} stepwise;

INLINE stepwise stepwise_view(const indefinite *s, dense x) {
    if (s->lower) return (stepwise){x.base, 1, x.ld};
    return (stepwise){x.base + (x.rows - 1) + (x.columns - 1) * x.ld, -1, -x.ld};
}

INLINE scalar *at(stepwise x, int64_t i, int64_t j) { return x.origin + i * x.down + j * x.across; }

/* The lowest address of some rows of column j. There is at least one. */
INLINE scalar *start_of(stepwise x, range rows, int64_t j) {
    return at(x, x.down > 0 ? rows.begin : rows.end - 1, j);
}

/* A block that is not empty, as it lies in memory. */
INLINE dense stored_block(stepwise x, range rows, range columns) {
    return (dense){start_of(x, rows, x.down > 0 ? columns.begin : columns.end - 1), length_of(rows),
                   length_of(columns), x.down * x.across};
}

/* Some rows of column j and of the next. */
INLINE pivot_vectors vectors_at(stepwise x, range rows, int64_t j) {
    return (pivot_vectors){start_of(x, rows, j), x.across};
}

/* These two turn the steps' numbers into the caller's, and back. */
INLINE int64_t renumbered(const indefinite *s, int64_t i) {
    return s->lower ? i : s->a.rows - 1 - i;
}

INLINE range renumbered_range(const indefinite *s, range r) {
    return s->lower ? r : (range){s->a.rows - r.end, s->a.rows - r.begin};
}

INLINE bool is_hermitian(const indefinite *s) { return IS_COMPLEX && s->hermitian; }

/* ---- Pivots ---- */

/* A pivot takes `order` columns from `first` on. Its last row was exchanged with `partner`, which
 * is no earlier. */
typedef struct {
    int64_t first, partner;
    int order;
} pivot;

INLINE int64_t last_of(pivot p) { return p.first + p.order - 1; }
INLINE int64_t end_of(pivot p) { return p.first + p.order; }

INLINE void record_pivot(const indefinite *s, pivot p) {
    int64_t partner = renumbered(s, p.partner) + 1;
    for (int64_t k = p.first; k < end_of(p); k++)
        set_index(s->pivots, renumbered(s, k), p.order == 1 ? partner : -partner);
}

/* The pivot that starts at column k, and the one that ends just before it. */
INLINE pivot pivot_from(const indefinite *s, int64_t k) {
    int64_t stored = index_at(s->pivots, renumbered(s, k));
    int64_t partner = stored > 0 ? stored : -stored;
    return (pivot){.first = k, .partner = renumbered(s, partner - 1), .order = stored > 0 ? 1 : 2};
}

INLINE pivot pivot_before(const indefinite *s, int64_t k) {
    pivot p = pivot_from(s, k - 1);
    p.first = k - p.order;
    return p;
}

/* The imaginary part of a Hermitian diagonal is never used. */
INLINE scalar as_diagonal(const indefinite *s, scalar x) {
    return is_hermitian(s) ? scalar_of(__real__ x, 0) : x;
}

/* The inverse of the pivot that is stored in A, or of its transpose. */
INLINE void invert_pivot(const indefinite *s, stepwise a, pivot p, bool transposed,
                         pivot_inverse *inverse) {
    int64_t k = p.first;
    scalar d11 = as_diagonal(s, *at(a, k, k));
    if (p.order == 1) {
        invert_single(d11, inverse);
        return;
    }
    scalar d21 = conjugate_if(transposed && is_hermitian(s), *at(a, k + 1, k));
    invert_pair(d11, d21, as_diagonal(s, *at(a, k + 1, k + 1)), is_hermitian(s), inverse);
}

/* Applies a pivot's exchange to some columns of x. */
INLINE void exchange_in(stepwise x, pivot p, range columns) {
    if (p.partner == last_of(p)) return;
    for (int64_t j = columns.begin; j < columns.end; j++)
        SWAP(*at(x, last_of(p), j), *at(x, p.partner, j));
}

/* For a panel in scratch memory. An odd number of lines spreads a row over the sets of a cache. */
INLINE int64_t spread_leading_dimension(int64_t rows) {
    return (divide_up(rows, CACHE_LINE) | 1) * CACHE_LINE;
}

/* C = C - op(A) op(B), with k terms in each sum. */
INLINE matmul product_taken_from(dense c, int64_t k, matrix a, matrix b) {
    static const scalar minus_one = -1;
    return product_into(c, k, &minus_one, a, b, &one);
}

/* ---- The other ways to the same ends ---- */

failed_step indefinite_factor_in_place(execution *e, const indefinite *s)
    PER_TYPE(indefinite_factor_in_place);

void indefinite_solve_by_panels(execution *e, const indefinite *s, dense b)
    PER_TYPE(indefinite_solve_by_panels);
