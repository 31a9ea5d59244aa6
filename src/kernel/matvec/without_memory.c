/* Products for when there is no scratch memory. They find one result at a time, and take its terms
 * in the very order in which the fast kernels do, so that a shortage changes no bit. */
#include "simd/narrow.h"

#include "kernel/matvec/singly.h"

/* Some columns of stored row i, times x, as a chain. */
static vec chain_along_row(const matvec *p, int64_t i, range columns) {
    const matrix *a = &p->a;
    factor signs = signs_for(a->conjugated);
    columns = common_range(columns, (range){i - a->below, i + a->above + 1});
    vec sum = v_zero();
    for (int64_t j = columns.begin; j < columns.end; j++) {
        bool is_real = j == i && a->structure == HERMITIAN;
        sum = add_product(element_at(a, i, j), is_real, p->x.first + j * p->x.inc, signs, sum);
    }
    return sum;
}

/* The dot product of x with a[t * step], over these t. Term t goes to running sum t mod LINE,
 * and those are folded by halves. */
static vec dot_product(const scalar *a, int64_t step, in_vector x, range terms, factor signs) {
    vec sums[LINE];
    for (int s = 0; s < LINE; s++) sums[s] = v_zero();
    for (int64_t t = terms.begin; t < terms.end; t++) {
        vec *sum = &sums[t % LINE];
        *sum = add_product(a + t * step, false, x.first + t * x.inc, signs, *sum);
    }
    for (int half = LINE / 2; half > 0; half /= 2)
        for (int s = 0; s < half; s++) sums[s] += sums[s + half];
    return sums[0];
}

/* Stored column j, dotted with x. A symmetric matrix's diagonal belongs to the chains instead. */
static vec dot_down_column(const matvec *p, int64_t j) {
    const matrix *a = &p->a;
    range rows = common_range((range){0, p->m}, (range){j - a->above, j + a->below + 1});
    if (has_mirror(a)) rows = a->lower ? (range){j + 1, rows.end} : (range){rows.begin, j};
    return dot_product(element_at(a, 0, j), 1, p->x, rows, dot_signs_for(use_of(a), a));
}

static vec sum_of_run(const matvec *p, int64_t i, const range *slices, int count) {
    vec sum = chain_along_row(p, i, slices[count - 1]);
    for (int slice = count - 2; slice >= 0; slice--) sum += chain_along_row(p, i, slices[slice]);
    return sum;
}

void PER_ISA(multiply_runs_singly)(const matvec *p, const range *slices, int count, int per_run) {
    assert(per_run > 0 && count % per_run == 0);
    const matrix *a = &p->a;
    ending e = ending_of(p);
    for (int64_t turn = 0; turn < results_of(p); turn++) {
        int64_t i = goes_upwards(a) ? results_of(p) - 1 - turn : turn;
        vec sum = dots_columns(a) ? dot_down_column(p, i) : v_zero();
        if (adds_columns(a))
            for (int first = 0; first < count; first += per_run)
                sum += sum_of_run(p, i, slices + first, per_run);
        if (a->unit) sum += v_load_repeated(p->x.first + i * p->x.inc, 1);
        store_one(&e, sum, i * p->y.inc, i * p->z.inc);
    }
}

void PER_ISA(dot_singly)(const matvec *p) {
    const matrix *a = &p->a;
    assert(a->structure == GENERAL);
    ending e = ending_of(p);
    int64_t along = a->transposed ? 1 : a->step;
    int64_t across = a->transposed ? a->step : 1;
    for (int64_t i = 0; i < results_of(p); i++) {
        vec sum = dot_product(a->base + i * across, along, p->x, (range){0, terms_of(p)},
                              signs_for(a->conjugated));
        store_one(&e, sum, i * p->y.inc, i * p->z.inc);
    }
}
