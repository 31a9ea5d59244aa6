/* Rows times the inverse of a pivot, by the formula of pivot.h. */
#include "kernel/indefinite/kernels.h"

/* x1 or x2, for a divisor that is so large or small that its reciprocal will not do. */
static __attribute__((cold, noinline)) vec by_division(const pivot_inverse *inverse, int which,
                                                       const scalar *w, int64_t count) {
    scalar x[VEC] = {0};
    for (int64_t i = 0; i < count; i++) {
        x[i] = quotient(w[i], inverse->divisors[which]);
        if (inverse->order == 2) x[i] = quotient(x[i], inverse->delta);
    }
    return v_load(x);
}

typedef struct {
    factor reciprocals[2], ratios[2];
    const pivot_inverse *inverse;
    pivot_vectors from, to, copy;
} division;

/* `count` rows from i on. */
INLINE void divide_vector(int order, bool is_safe, const division *d, int64_t i, int64_t count) {
    vec x[2];
    UNROLLED (c, order) {
        const scalar *w = d->from.first + c * d->from.step + i;
        x[c] = is_safe ? multiply(v_load_first(w, count), d->reciprocals[c])
                       : by_division(d->inverse, c, w, count);
    }
    UNROLLED (c, order) {
        vec result = order == 1 ? x[0] : multiply_add(x[c], d->ratios[c], -x[order - 1 - c]);
        v_store_first(d->to.first + c * d->to.step + i, result, count);
        if (d->copy.first) v_store_first(d->copy.first + c * d->copy.step + i, result, count);
    }
}

INLINE void divide_rows(int order, bool is_safe, division *d, int64_t rows) {
    UNROLLED (c, order) {
        if (is_safe) d->reciprocals[c] = factor_all(d->inverse->reciprocals + c, signs_for(false));
        if (order == 2) d->ratios[c] = factor_all(d->inverse->ratios + c, signs_for(false));
    }
    int64_t i = 0;
    if (is_safe)
        for (; i + VEC <= rows; i += VEC) divide_vector(order, true, d, i, VEC);
    for (; i < rows; i += VEC) divide_vector(order, is_safe, d, i, min(rows - i, VEC));
}

void PER_ISA(divide_by_pivot)(const pivot_inverse *inverse, int64_t rows, const pivot_vectors *from,
                              const pivot_vectors *to, const pivot_vectors *copy) {
    division d;
    d.inverse = inverse;
    d.from = *from;
    d.to = *to;
    d.copy = copy ? *copy : (pivot_vectors){0};
    if (inverse->is_safe)
        WITH_CONSTANT(inverse->order, 2, divide_rows, true, &d, rows);
    else
        WITH_CONSTANT(inverse->order, 2, divide_rows, false, &d, rows);
}
