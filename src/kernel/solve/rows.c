/* Solving a narrow band row by row. With k diagonals beside the main one, going forwards:
 *
 *     x[i] = (b[i] - A(i,i-k) x[i-k] - ... - A(i,i-1) x[i-1]) / A(i,i)
 *
 * A row takes its terms in the order in which their x were found. So only the last term and the
 * diagonal wait for the row before, which is a multiply-add and a multiply of latency. Scaling the
 * band by its diagonal first would save the multiply, but could overflow. */
#include "kernel/solve/substitute.h"

/* The hardware does not prefetch across pages, and these many rows outlast a miss. */
enum { ROWS_AHEAD = 64 };

INLINE bool goes_forwards(const matrix *a) { return a->lower != a->transposed; }

/* The first `count` rows that a solve comes to. */
static void solve_first_rows(const vector_solve *p, int64_t count) {
    const matrix *a = &p->a;
    int64_t direction = goes_forwards(a) ? 1 : -1;
    for (int64_t turn = 0; turn < count; turn++) {
        int64_t i = goes_forwards(a) ? turn : p->n - 1 - turn;
        scalar rest = conjugate_if(a->conjugated, p->x.first[i * p->x.inc]);
        for (int64_t j = i - min(turn, bandwidth(a)) * direction; j != i; j += direction) {
            scalar found = conjugate_if(a->conjugated, p->x.first[j * p->x.inc]);
            scalar element = a->transposed ? *element_at(a, j, i) : *element_at(a, i, j);
            rest = minus_product(rest, element, found);
        }
        p->x.first[i * p->x.inc] =
            conjugate_if(a->conjugated, over_diagonal(rest, element_at(a, i, i), a->unit));
    }
}

/* The rows after the first k, which each have k terms. The last k of x stay in registers, so k is a
 * constant. It comes as a sum, for WITH_CONSTANT's sake. */
INLINE void solve_full_rows(int case_number, int offset, const vector_solve *p) {
    int k = case_number + offset;
    const matrix *a = &p->a;
    bool unit = a->unit;
    bool conjugated = a->conjugated;
    int64_t direction = goes_forwards(a) ? 1 : -1;
    int64_t first = goes_forwards(a) ? k : p->n - 1 - k;
    int64_t to_next_row = direction * (a->step + 1);
    int64_t to_earlier_term = -direction * (a->transposed ? 1 : a->step);
    int64_t inc = direction * p->x.inc;
    const scalar *diagonal = a->base + first * (a->step + 1);
    scalar *x = p->x.first + first * p->x.inc;

    scalar latest[TRSV_NARROW_BANDWIDTH + 1] = {0}; /* the oldest first */
    UNROLLED (d, k) latest[d] = conjugate_if(conjugated, x[(d - k) * inc]);
    for (int64_t left = p->n - k; left > 0; left--) {
        __builtin_prefetch(diagonal + ROWS_AHEAD * to_next_row);
        scalar rest = conjugate_if(conjugated, *x);
        /* As a loop of its own, clang would make the shift a copy through memory. */
        UNROLLED (d, k) {
            rest = minus_product(rest, diagonal[(k - d) * to_earlier_term], latest[d]);
            latest[d] = latest[d + 1];
        }
        scalar found = over_diagonal(rest, diagonal, unit);
        *x = conjugate_if(conjugated, found);
        if (k > 0) latest[k - 1] = found;
        x += inc;
        diagonal += to_next_row;
    }
}

void PER_ISA(solve_narrow)(const vector_solve *p) {
    assert(is_narrow_band(&p->a, p->n) && !p->a.curve && !p->a.by_diagonals);
    int64_t k = bandwidth(&p->a);
    solve_first_rows(p, k);
    /* WITH_CONSTANT counts from 1 to 9 at most. One has k from 0 to 8, and the other the rest. */
    WITH_CONSTANT(k + 1, 9, solve_full_rows, -1, p);
    WITH_CONSTANT(k - 8, TRSV_NARROW_BANDWIDTH - 8, solve_full_rows, 8, p);
}
