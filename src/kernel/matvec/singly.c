/* Level 2 an element at a time, where setting up vectors and masks would take longer. */
#include "simd/narrow.h"

#include "kernel/matvec/singly.h"

/* Continues a chain with stored column i times x, which has length n. */
INLINE vec add_stored_column(use uses, const matrix *a, int64_t n, in_vector x, int64_t i,
                             vec sum) {
    factor signs = dot_signs_for(uses, a);
    const scalar *column = element_at(a, 0, i);
    int64_t down = a->by_diagonals ? a->step : 1;
    for (int64_t j = max(i - a->above, 0); j < min(i + a->below + 1, n); j++) {
        bool is_real = j == i && a->structure == HERMITIAN;
        sum = add_product(column + j * down, is_real, x.first + j * x.inc, signs, sum);
    }
    return sum;
}

/* The same with stored row i. A symmetric matrix's diagonal has been taken with the column. */
INLINE vec add_stored_row(use uses, const matrix *a, int64_t n, in_vector x, int64_t i, vec sum) {
    factor signs = signs_for(a->conjugated);
    int skipped_first = uses == ADD_AND_DOT && !a->lower ? 1 : 0;
    int skipped_last = uses == ADD_AND_DOT && a->lower ? 1 : 0;
    int64_t begin = max(i - a->below + skipped_first, 0);
    int64_t end = min(i + a->above + (1 - skipped_last), n);
    int64_t across = a->by_diagonals ? 1 - a->step : a->step;
    const scalar *at = element_at(a, i, begin);
    for (int64_t j = begin; j < end; j++) {
        sum = add_product(at, false, x.first + j * x.inc, signs, sum);
        at += across + a->curve * j;
    }
    return sum;
}

/* Row i of op(A) x, as one chain. */
INLINE vec sum_row(use uses, const matrix *a, int64_t n, in_vector x, int64_t i) {
    vec sum = v_zero();
    if (uses & DOT) sum = add_stored_column(uses, a, n, x, i, sum);
    if (uses & ADD) sum = add_stored_row(uses, a, n, x, i, sum);
    if (uses != ADD_AND_DOT && a->unit) sum += v_load_repeated(x.first + i * x.inc, 1);
    return sum;
}

INLINE void multiply_rows(use uses, const matvec *p) {
    ending e = ending_of(p);
    int64_t direction = uses != ADD_AND_DOT && goes_upwards(&p->a) ? -1 : 1;
    int64_t results = results_of(p);
    int64_t i = direction < 0 ? results - 1 : 0;
    for (int64_t left = results; left != 0; left--) {
        store_one(&e, sum_row(uses, &p->a, terms_of(p), p->x, i), i * p->y.inc, i * p->z.inc);
        i += direction;
    }
}

void PER_ISA(multiply_singly)(const matvec *p) { WITH_USE(&p->a, multiply_rows, p); }

/* Its contract is in band.h. */
void PER_ISA(multiply_corner_rows)(const matrix *a, int64_t n, const scalar *x, range rows,
                                   scalar *y) {
    for (int64_t i = rows.begin; i < rows.end; i++) {
        vec sum = a->transposed ? sum_row(DOT, a, n, (in_vector){x, 1}, i)
                                : sum_row(ADD, a, n, (in_vector){x, 1}, i);
        v_store_piece(y + i, v_settle_zero(sum), 1);
    }
}

/* This reads y and writes z in one visit, and not by gathering and scattering: where they are rows
 * of a matrix, each element has a page of its own. */
void PER_ISA(finish_strided)(const matvec *p, range rows, const scalar *first,
                             const scalar *second) {
    ending e = ending_of(p);
    int64_t y_inc = p->y.inc;
    int64_t z_inc = p->z.inc;
    for (int64_t k = 0, i = rows.begin; i < rows.end; k++, i++) {
        vec sum = v_load_repeated(first + k, 1);
        if (second) sum += v_load_repeated(second + k, 1);
        store_one(&e, sum, i * y_inc, i * z_inc);
    }
}
