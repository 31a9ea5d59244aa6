/* The four operations an element at a time, in place. They serve tiny orders, a lone side, a
 * diagonal that has no safe reciprocals, and calls without memory. */
#include "kernel/cholesky/kernels.h"
#include "kernel/cholesky/reciprocal.h"
#include "kernel/cholesky/scalars.h"

/* ---- Triangles ---- */

INLINE scalar times_reciprocal(scalar rest, scalar reciprocal) {
    return is_real_number(&reciprocal) ? times_real(rest, __real__ reciprocal)
                                       : product(reciprocal, rest);
}

/* rest / T(j, j), which lies at `diagonal`. */
INLINE scalar divided(bool conjugated, const upper_triangle *t, scalar rest, int64_t j,
                      const scalar *diagonal) {
    if (t->unit) return rest;
    if (t->reciprocals) return times_reciprocal(rest, t->reciprocals[j]);
    scalar d = conjugate_if(conjugated, *diagonal);
    if (__builtin_expect(!has_safe_reciprocal(d), false)) return quotient(rest, d);
    return times_reciprocal(rest, diagonal_reciprocal(d));
}

/* One side goes in panels as a strip does. This many sums hide the latency of a multiply-add. */
enum { SUMS = 8 / PARTS };

/* The sums from `begin` on take the term x t, with t from a row of the triangle. */
INLINE void take_term(bool conjugated, scalar x, const scalar *row, int64_t column_step, int begin,
                      scalar *sums) {
    enum { REACH = 3 };
    UNROLLED (c, SUMS) {
        if (c > 0 && c % REACH == 0) row = in_register(row + REACH * column_step);
        if (c < begin) continue;
        sums[c] = minus_product(sums[c], conjugate_if(conjugated, row[c % REACH * column_step]), x);
    }
}

/* The first panel is the narrow one, and starts before column 0. */
INLINE void solve_side(bool conjugated, const upper_triangle *t, scalar *x, int64_t inc) {
    int64_t across = t->at.column_step;
    for (int64_t j = -(-t->order & (SUMS - 1)); j < t->order; j += SUMS) {
        scalar sums[SUMS];
        const scalar *from = x + j * inc;
        UNROLLED (c, SUMS) {
            sums[c] = j + c >= 0 ? *from : 0;
            from = in_register(from + inc);
        }
        const scalar *row = element_of(t->at, min(j, 0), j);
        for (int64_t k = 0; k < j; k++) {
            take_term(conjugated, x[k * inc], row, across, 0, sums);
            row += t->at.row_step;
        }
        scalar *to = x + j * inc;
        UNROLLED (c, SUMS) {
            if (j + c >= 0) {
                scalar found = divided(conjugated, t, sums[c], j + c, row + c * across);
                *to = found;
                take_term(conjugated, found, row, across, c + 1, sums);
            }
            row = in_register(row + t->at.row_step);
            to = (scalar *)in_register(to + inc);
        }
    }
}

void PER_ISA(solve_singly)(const upper_triangle *triangle, scalar *x, int64_t inc) {
    const upper_triangle t = *triangle; /* No store can alias this copy. */
    if (t.backwards) {
        x += (t.order - 1) * inc;
        inc = -inc;
    }
    if (IS_COMPLEX && t.conjugated)
        solve_side(true, &t, x, inc);
    else
        solve_side(false, &t, x, inc);
}

/* Row i of the inverse needs only the rows of U from i on. Its element j needs U(i, j) last. */
void PER_ISA(invert_singly)(const upper_triangle *t) {
    assert(!t->conjugated && !t->backwards);
    stepped a = t->at;
    for (int64_t i = 0; i < t->order; i++) {
        scalar first = divided(false, t, 1, i, element_of(a, i, i));
        if (!t->unit) *element_of(a, i, i) = first;
        for (int64_t j = i + 1; j < t->order; j++) {
            scalar rest = minus_product(0, *element_of(a, i, j), first);
            for (int64_t k = i + 1; k < j; k++)
                rest = minus_product(rest, *element_of(a, k, j), *element_of(a, i, k));
            *element_of(a, i, j) = divided(false, t, rest, j, element_of(a, j, j));
        }
    }
}

void PER_ISA(gram_singly)(const upper_triangle *t) {
    stepped a = t->at;
    for (int64_t i = 0; i < t->order; i++) {
        for (int64_t j = i; j < t->order; j++) {
            scalar sum = 0;
            for (int64_t k = j; k < t->order; k++)
                sum = minus_product(sum, conjugate_if(true, *element_of(a, j, k)),
                                    -*element_of(a, i, k));
            *element_of(a, i, j) = sum;
        }
    }
}

/* ---- Cholesky's factorisation, a row at a time ---- */

/* Stores the root of d, or else d itself. Returns whether it is positive. */
INLINE bool take_root(real d, scalar *diagonal, real *reciprocal) {
    if (!is_positive(d)) {
        *diagonal = d;
        return false;
    }
    real root = LIBM(sqrt)(d);
    *diagonal = root;
    *reciprocal = 1 / root;
    return true;
}

/* This is straight code, which keeps its own copy of L. */
int64_t PER_ISA(cholesky_in_registers)(const stepped *lower, int64_t order, scalar *reciprocals) {
    assert(order <= TINY_ORDER);
    stepped a = *lower;
    scalar l[TINY_ORDER][TINY_ORDER];
    real r[TINY_ORDER];
    UNROLLED (i, TINY_ORDER) {
        if (i == order) break;
        scalar *at = element_of(a, i, 0);
        UNROLLED (j, i) {
            scalar rest = *at;
            UNROLLED (k, j) rest = minus_product(rest, conjugate_if(true, l[j][k]), l[i][k]);
            l[i][j] = times_real(rest, r[j]);
            *at = l[i][j];
            at = (scalar *)in_register(at + a.column_step);
        }
        real d = __real__ * at;
        UNROLLED (k, i) d = minus_square(d, l[i][k]);
        if (!take_root(d, at, r + i)) return i + 1;
        reciprocals[i] = r[i];
    }
    return 0;
}

int64_t PER_ISA(factor_rows_singly)(const stepped *lower, range rows, scalar *reciprocals) {
    stepped a = *lower;
    upper_triangle earlier = {.at = transposed(a), .conjugated = true, .reciprocals = reciprocals};
    for (int64_t i = rows.begin; i < rows.end; i++) {
        earlier.order = i;
        PER_ISA(solve_singly)(&earlier, element_of(a, i, 0), a.column_step);
        real d = __real__ * element_of(a, i, i);
        for (int64_t k = 0; k < i; k++) d = minus_square(d, *element_of(a, i, k));
        real reciprocal = 0;
        if (!take_root(d, element_of(a, i, i), &reciprocal)) return i + 1;
        reciprocals[i] = reciprocal;
    }
    return 0;
}
