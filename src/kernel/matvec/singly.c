/* Level 2 an element at a time, where setting up vectors and masks would take longer. */
#include "simd/narrow.h"

#include "kernel/matvec/singly.h"

/* Row i of op(A) x, with x of length n, as one chain: down column i, and then along row i. */
INLINE vec sum_row(use uses, const matrix *a, int64_t n, in_vector x, int64_t i) {
    vec sum = v_zero();
    if (uses & DOT) {
        factor signs = dot_signs_for(uses, a);
        const scalar *column = element_at(a, 0, i);
        int64_t down = a->by_diagonals ? a->step : 1;
        for (int64_t j = max(i - a->above, 0); j < min(i + a->below + 1, n); j++) {
            bool is_real = j == i && a->structure == HERMITIAN;
            sum = add_product(column + j * down, is_real, x.first + j * x.inc, signs, sum);
        }
    }
    if (uses & ADD) {
        factor signs = signs_for(a->conjugated);
        int64_t j = max(i - a->below + (uses & DOT && !a->lower), 0);
        int64_t end = min(i + a->above + !(uses & DOT && a->lower), n);
        int64_t across = a->by_diagonals ? 1 - a->step : a->step;
        for (const scalar *at = element_at(a, i, j); j < end; at += across + a->curve * j++)
            sum = multiply_add(v_load_repeated(at, 1), factor_all(x.first + j * x.inc, signs), sum);
    }
    return uses != ADD_AND_DOT && a->unit ? sum + v_load_repeated(x.first + i * x.inc, 1) : sum;
}

INLINE void multiply_rows(use uses, const matvec *p) {
    ending e = ending_of(p);
    int64_t direction = uses != ADD_AND_DOT && goes_upwards(&p->a) ? -1 : 1;
    for (int64_t left = results_of(p), i = direction < 0 ? left - 1 : 0; left--; i += direction)
        store_one(&e, sum_row(uses, &p->a, terms_of(p), p->x, i), i * p->y.inc, i * p->z.inc);
}

void PER_ISA(multiply_singly)(const matvec *p) { WITH_USE(&p->a, multiply_rows, p); }

void PER_ISA(multiply_corner_rows)(const matrix *a, int64_t n, const scalar *x, range rows,
                                   scalar *y) {
    for (int64_t i = rows.begin; i < rows.end; i++) {
        vec sum = a->transposed ? sum_row(DOT, a, n, (in_vector){x, 1}, i)
                                : sum_row(ADD, a, n, (in_vector){x, 1}, i);
        v_store_piece(y + i, v_settle_zero(sum), 1);
    }
}

/* Each strided element is visited once: in a row of a matrix, each has a page of its own. */
void PER_ISA(finish_strided)(const matvec *p, range rows, const scalar *first,
                             const scalar *second) {
    ending e = ending_of(p);
    int64_t y_inc = p->y.inc, z_inc = p->z.inc;
    for (int64_t k = 0, i = rows.begin; i < rows.end; k++, i++) {
        vec sum = v_load_repeated(first + k, 1);
        store_one(&e, second ? sum + v_load_repeated(second + k, 1) : sum, i * y_inc, i * z_inc);
    }
}
