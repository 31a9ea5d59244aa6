/* The triangle T of a block of reflectors, a column at a time. With G = V^H V, column j is
 *
 *     tau(j) (e(j) - the sum of G(k, j) times column k)
 *
 * over the columns k that were found before it: from the left in an upper T, and from the right in
 * a lower one. Each sum is one chain, which starts with the first column that reaches its line. */
#include "kernel/qr/sums.h"

static void find_line(const factor_recurrence *p, int64_t j, int64_t first_row) {
    vec sums[LINE_VECS];
    UNROLLED (v, LINE_VECS) sums[v] = v_single(-1, j - first_row - v * VEC);
    int64_t direction = p->lower ? -1 : 1;
    int64_t first = p->lower ? min(first_row + LINE, p->count) - 1 : first_row;
    for (int64_t k = first; k != j; k += direction) {
        factor product = times(p->products + k + j * p->ld_products);
        const scalar *column = p->t + first_row + k * p->ldt;
        UNROLLED (v, LINE_VECS) sums[v] = multiply_add(v_load(column + v * VEC), product, sums[v]);
    }
    scalar minus_tau = -p->tau[j];
    UNROLLED (v, LINE_VECS)
        v_store(p->t + first_row + v * VEC + j * p->ldt, multiply(sums[v], times(&minus_tau)));
}

void PER_ISA(find_factor)(const factor_recurrence *recurrence) {
    const factor_recurrence p = *recurrence; /* No store can alias this copy. */
    for (int64_t turn = 0; turn < p.count; turn++) {
        int64_t j = p.lower ? p.count - 1 - turn : turn;
        range rows = p.lower ? (range){j & -LINE, p.count} : (range){0, j + 1};
        for (int64_t i = rows.begin; i < rows.end; i += LINE) find_line(&p, j, i);
    }
}
