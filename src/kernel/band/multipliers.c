/* Solving with the L of a band's LU, which is a sequence of steps. Step j exchanges x(j) with the
 * pivot row's, and subtracts multiples of it from the next few. */
#include "kernel/band/terms.h"

#include "simd/reductions.h"

INLINE void exchange(indices pivots, int64_t j, scalar *x) {
    int64_t other = index_at(pivots, j) - 1;
    if (other != j) SWAP(x[j], x[other]);
}

/* The vectors of x are the same in every step, and are stored whole, so that each load can take its
 * values from the store before. */
INLINE void subtract_in_vectors(const band *a, int64_t j, scalar *x) {
    const scalar *column = band_element(a, 0, j);
    int64_t end = j + 1 + multipliers_in(a, j);
    scalar found = x[j];
    int64_t i = start_of_vector(j + 1);
    while (i < end && i + VEC <= a->rows) {
        mask held = scalars_from(j + 1 - i) & scalars_before(end - i);
        vec rest = v_load(x + i);
        vec multipliers = v_load_masked(column + i, held);
        v_store(x + i, v_select(held, v_minus_term(rest, multipliers, found), rest));
        for (i += VEC; i + VEC <= end; i += VEC)
            v_store(x + i, v_minus_term(v_load(x + i), v_load(column + i), found));
    }
    for (i = max(i, j + 1); i < end; i++) x[i] = minus_term(x[i], column[i], found);
}

void PER_ISA(apply_multipliers)(const band *given, indices pivots, range steps, scalar *x) {
    const band a = *given; /* No store can alias this copy. */
    for (int64_t j = steps.begin; j < steps.end; j++) {
        exchange(pivots, j, x);
        if (a.below > NARROW_MULTIPLIERS) {
            subtract_in_vectors(&a, j, x);
            continue;
        }
        const scalar *column = band_element(&a, 0, j);
        scalar found = x[j];
        for (int64_t i = j + 1; i <= j + multipliers_in(&a, j); i++)
            x[i] = minus_term(x[i], column[i], found);
    }
}

/* One running sum for each element of a line, folded by halves. */
INLINE scalar dot(const scalar *column, const scalar *x, int64_t count, bool conjugated) {
    factor signs = signs_for(conjugated);
    vec sums[LINE_VECS];
    UNROLLED (v, LINE_VECS) sums[v] = v_zero();
    int64_t i = 0;
    for (; i + LINE <= count; i += LINE) {
        UNROLLED (v, LINE_VECS) {
            factor by = factor_each(v_load(x + i + v * VEC), signs);
            sums[v] = multiply_add(v_load(column + i + v * VEC), by, sums[v]);
        }
    }
    UNROLLED (v, LINE_VECS) {
        if (i == count) break;
        mask held = scalars_before(count - i - v * VEC);
        factor by = factor_each(v_load_masked(x + i + v * VEC, held), signs);
        sums[v] = multiply_add(v_load_masked(column + i + v * VEC, held), by, sums[v]);
    }
    two_reals folded = v_fold_to_two(fold_line(sums));
    return IS_COMPLEX ? scalar_of(folded.even, folded.odd) : folded.even + folded.odd;
}

void PER_ISA(apply_multipliers_transposed)(const band *given, indices pivots, bool conjugated,
                                           scalar *x) {
    const band a = *given;
    for (int64_t j = a.rows - 1; j >= 0; j--) {
        const scalar *column = band_element(&a, j, j);
        int64_t count = multipliers_in(&a, j);
        scalar rest = x[j];
        if (count > MOST_MULTIPLIERS_SINGLY)
            rest -= dot(column + 1, x + j + 1, count, conjugated);
        else
            for (int64_t i = count; i > 0; i--)
                rest = minus_term(rest, conjugate_if(conjugated, column[i]), x[j + i]);
        int64_t other = index_at(pivots, j) - 1;
        x[j] = x[other];
        x[other] = rest;
    }
}
