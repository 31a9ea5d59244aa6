/* Bunch and Kaufman's choice of a pivot. A step looks at its own column. If that has too small a
 * diagonal, it looks at a rival as well: the column that mirrors the row of its largest element. */
#pragma once

#include "lapack/indefinite/steps.h"

/* The sizes |re| + |im| in a column that is up to date. */
typedef struct {
    real diagonal, largest; /* on the diagonal, and beside it */
} column_sizes;

INLINE real size_of(scalar x) {
    return IS_COMPLEX ? LIBM(fabs)(__real__ x) + LIBM(fabs)(__imag__ x) : LIBM(fabs)(__real__ x);
}

/* A column of zeros needs none, and nor does one with a NaN on its diagonal. */
INLINE bool needs_rival(column_sizes own) {
    return !isnan(own.diagonal) && !isgreaterequal(own.diagonal, BUNCH_KAUFMAN_ALPHA * own.largest);
}

/* Whether the step fails, for a column that needs no rival. */
INLINE bool is_singular(column_sizes own) { return !isgreater(own.diagonal, 0); }

INLINE pivot own_pivot(int64_t k) { return (pivot){.first = k, .partner = k, .order = 1}; }

/* For column k and its rival r. They share an element, but each has rounded it in its own way. */
INLINE pivot choose_pivot(int64_t k, column_sizes own, int64_t r, column_sizes rival) {
    real largest = isless(rival.largest, own.largest) ? own.largest : rival.largest;
    real enough = BUNCH_KAUFMAN_ALPHA * own.largest * (own.largest / largest);
    /* `enough` may have underflowed to 0. */
    if (isgreaterequal(own.diagonal, enough) && own.diagonal != 0) return own_pivot(k);
    bool rival_will_do = isgreaterequal(rival.diagonal, BUNCH_KAUFMAN_ALPHA * largest);
    return (pivot){.first = k, .partner = r, .order = rival_will_do ? 1 : 2};
}

/* The inverse that gives a step's multipliers. Those of a column of zeros are zeros. */
INLINE void invert_for_multipliers(const indefinite *s, stepwise a, pivot p,
                                   pivot_inverse *inverse) {
    if (p.order == 1 && *at(a, p.first, p.first) == 0)
        invert_single(1, inverse);
    else
        invert_pivot(s, a, p, false, inverse);
}

/* Writes some rows of column j of the whole matrix, in the order of memory. Those before the
 * diagonal come from row j of the half that is stored. */
INLINE void gather_column(const indefinite *s, stepwise a, range rows, int64_t j, scalar *to) {
    int64_t first = a.down > 0 ? rows.begin : rows.end - 1;
    range mirrored = {rows.begin, min(j, rows.end)};
    for (int64_t i = mirrored.begin; i < mirrored.end; i++)
        to[(i - first) * a.down] = conjugate_if(is_hermitian(s), *at(a, j, i));
    range stored = {max(j, rows.begin), rows.end};
    if (length_of(stored) <= 0) return;
    const scalar *from = start_of(a, stored, j);
    memcpy(to + (from - at(a, first, j)), from, length_of(stored) * sizeof *to);
}

/* update_column, for a matrix of order n. The kernel only searches the column of a tiny one. */
INLINE real take_terms(const indefinite_kernels *kernels, int64_t n, column_update *u) {
    if (n <= TINY_INDEFINITE_ORDER && u->terms > 0) {
        for (int64_t i = 0; i < u->rows; i++) {
            scalar rest = u->from[i];
            for (int64_t t = 0; t < u->terms; t++)
                rest -= plain_product(u->w[i + t * u->w_step],
                                      conjugate_if(u->conjugated, u->l[t * u->l_step]));
            u->to[i] = rest;
        }
        u->from = u->to;
        u->terms = 0;
    }
    return kernels->update_column(u);
}
