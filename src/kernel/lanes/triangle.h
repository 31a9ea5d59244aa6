/* Triangular solves on bundles, in the order of lapack/triangle/bits.h. */
#pragma once

#include "kernel/lanes/group.h"

/* op(T), whose element (i, j) is at first + i*row_step + j*column_step. */
typedef struct {
    const bundle *first;
    int64_t order, row_step, column_step;
    bool lower, conjugated;
    bool unit, is_fixed;
    const bundle *reciprocals; /* of the diagonal of op(T), unless it is a unit one */
    next_group *next;          /* or null, if the solve is not to prefetch */
} bundle_triangle;

INLINE bundle conjugate_if_so(bool conjugated, bundle x) {
    return bundle_of(x.part[RE], flip_signs(x.part[IM], v_splat(conjugated ? -0.0F : 0.0F)));
}

/* A complex number that is real has the reciprocal of a real. */
INLINE bundle reciprocal_for_solve(bundle d) {
    if (!IS_COMPLEX) return reciprocals_of(d);
    ivec is_real = d.part[IM] == 0;
    return over_reals(where(is_real, all_equal_to(1), conjugate_of(d)),
                      v_where(is_real, d.part[RE], squared_moduli(d)));
}

INLINE bundle times_reciprocal(bundle w, bundle r) {
    if (!IS_COMPLEX) return times(w, r);
    return where(r.part[IM] == 0, times_reals(w, r.part[RE]), times(w, r));
}

/* Returns false if an element of the diagonal is not a safe divisor. */
INLINE bool invert_diagonal(const bundle_triangle *t, bundle *reciprocals) {
    for (int64_t j = 0; j < t->order; j++) {
        bundle d = t->first[j * (t->row_step + t->column_step)];
        if (!are_safe(largest_parts(d))) return false;
        reciprocals[j] = reciprocal_for_solve(conjugate_if_so(t->conjugated, d));
    }
    return true;
}

/* An upper triangle is a lower one whose rows and columns go backwards. */
INLINE void substitute(int sides, bundle_triangle t, bundle *b, int64_t ld) {
    /* With a fixed shape and one side, the hardware alone keeps up. */
    bool prefetches = t.next && !(t.is_fixed && sides == 1);
    int64_t start = t.lower ? 0 : t.order - 1;
    int64_t step = t.lower ? 1 : -1;
    for (int64_t found = 0; found < t.order; found++) {
        int64_t i = start + found * step;
        if (prefetches) prefetch_share(t.next);
        bundle w[ABREAST];
        UNROLLED (s, sides) w[s] = b[i + s * ld];
        const bundle *row = t.first + i * t.row_step;
        for (int64_t term = 0; term < found; term++) {
            int64_t k = start + term * step;
            bundle element = conjugate_if_so(t.conjugated, row[k * t.column_step]);
            UNROLLED (s, sides) w[s] = minus_product(w[s], b[k + s * ld], element);
        }
        if (!t.unit)
            UNROLLED (s, sides) w[s] = times_reciprocal(w[s], t.reciprocals[i]);
        UNROLLED (s, sides) b[i + s * ld] = w[s];
    }
}

void PER_ISA(solve_any_bundles)(const bundle_triangle *t, bundle *b, int64_t ld, int64_t sides);

/* B = op(T)^-1 B, for at most ABREAST columns that are `ld` apart. */
INLINE void solve_bundles(bundle_triangle t, bundle *b, int64_t ld, int64_t sides) {
    if (t.is_fixed)
        WITH_CONSTANT(sides, ABREAST, substitute, t, b, ld);
    else
        PER_ISA(solve_any_bundles)(&t, b, ld, sides);
}
