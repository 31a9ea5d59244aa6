/* Triangular bands that are stored by diagonals. Each diagonal is contiguous, so the product is the
 * sum of each diagonal times a shifted x, with no shuffles of A:
 *
 *     y[i] y[i+1] ...  =    A(i,i)   A(i+1,i+1) ...  times  x[i]   x[i+1] ...
 *                         + A(i,i+1) A(i+1,i+2) ...  times  x[i+1] x[i+2] ...
 *                         + ...
 *
 * A pass takes a few diagonals, and each row is one chain within it. Later passes add theirs to y.
 */
#include "kernel/matvec/product.h"

enum {
    GROUP = 4,                         /* vectors in flight, to hide the latency of a chain */
    BLOCK_ROWS = 16384 / SCALAR_BYTES, /* whose results stay in the cache from pass to pass */
};

/* op(A)(i, i+d) is at a + i + d*step, and the pass takes the d among `offsets`. */
typedef struct {
    const scalar *a, *x;
    scalar *y;
    int64_t x_inc, y_inc; /* 1, unless the rows go one at a time */
    int64_t n, step;
    range offsets;
    bool continues; /* y holds the sums of earlier passes */
    bool adds_x;    /* it is the last pass, and the diagonal is a unit one */
    factor signs;
} diagonal_pass;

/* A complex sum is kept in two halves, (ar xr, ai xi) and (ar xi, ai xr), which are paired off at
 * the end. That leaves one shuffle in the loop. A real sum is `straight` alone. */
typedef struct {
    vec straight, crossed;
} split_sum;

INLINE split_sum add_term(vec a, vec x, split_sum sum) {
    if (!IS_COMPLEX) return (split_sum){v_fma(a, x, sum.straight), sum.crossed};
    a = v_in_register(a);
    x = v_in_register(x);
    return (split_sum){v_fma(a, x, sum.straight), v_fma(a, v_swap_parts(x), sum.crossed)};
}

INLINE vec joined_sum(split_sum sum, factor signs) {
    if (!IS_COMPLEX) return sum.straight;
    mask real_parts = v_mask(LANES_OF_REAL_PARTS);
    vec by_imaginary_x = v_select(real_parts, sum.crossed, sum.straight);
    vec by_real_x = v_select(real_parts, sum.straight, sum.crossed);
    return join_parts(by_real_x, by_imaginary_x, signs);
}

INLINE void store_rows(const diagonal_pass *p, split_sum sum, int64_t i, int64_t count) {
    vec total = joined_sum(sum, p->signs);
    if (p->continues) total += v_load_first(p->y + i * p->y_inc, count);
    if (p->adds_x) total += v_load_first(p->x + i * p->x_inc, count);
    v_store_first(p->y + i * p->y_inc, v_settle_zero(total), count);
}

/* A group of vectors of rows, which every diagonal of the pass crosses. */
INLINE void multiply_inner_rows(const diagonal_pass *p, int64_t i) {
    split_sum sum[GROUP];
    UNROLLED (v, GROUP) sum[v] = (split_sum){v_zero(), v_zero()};
    const scalar *a = p->a + p->offsets.begin * p->step + i;
    const scalar *x = p->x + p->offsets.begin + i;
    vec shifted[GROUP + 1];
    UNROLLED (v, GROUP) shifted[v] = v_load(x + v * VEC);
    const scalar *x_end = p->x + p->offsets.end + i;
    while (true) {
        UNROLLED (v, GROUP) sum[v] = add_term(v_load(a + v * VEC), shifted[v], sum[v]);
        x++;
        if (x == x_end) break;

        /* A load that straddles two cache lines is slower than a cheap shuffle. */
        shifted[GROUP] = v_load_repeated(x + GROUP * VEC - 1, 1);
        UNROLLED (v, GROUP)
            shifted[v] = WIDE_SHUFFLES && !IS_COMPLEX ? v_shift_down(shifted[v], shifted[v + 1])
                                                      : v_load(x + v * VEC);
        a += p->step;
    }
    UNROLLED (v, GROUP) store_rows(p, sum[v], i + v * VEC, VEC);
}

/* Up to a vector of rows, in which a diagonal may begin or end. Diagonal d has the rows from -d up
 * to n - d. */
INLINE void multiply_edge_rows(const diagonal_pass *p, int64_t i, int64_t count) {
    split_sum sum = {v_zero(), v_zero()};
    int64_t end = min(p->offsets.end, p->n - i);
    for (int64_t d = max(p->offsets.begin, 1 - i - count); d < end; d++) {
        mask held = v_mask(scalar_bits(-i - d, p->n - i - d, (int)count));
        sum = add_term(v_load_masked(p->a + d * p->step + i, held),
                       v_load_masked(p->x + (i + d) * p->x_inc, held), sum);
    }
    store_rows(p, sum, i, count);
}

/* The edge rows before and after the inner ones share one copy of their code. */
INLINE void multiply_rows_of_pass(const diagonal_pass *p, range rows) {
    int64_t last_inner = min(rows.end, p->n - (p->offsets.end - 1)) - GROUP * VEC;
    for (int64_t i = rows.begin; i < rows.end; i += VEC) {
        if (i + p->offsets.begin >= 0)
            for (; i <= last_inner; i += GROUP * VEC) multiply_inner_rows(p, i);
        if (i < rows.end) multiply_edge_rows(p, i, min(rows.end - i, VEC));
    }
}

/* The fewest passes share the diagonals evenly. */
INLINE int64_t diagonals_per_pass(int64_t diagonals) {
    if (diagonals <= MATVEC_DIAGONALS_PER_PASS) return diagonals;
    return divide_up(diagonals, divide_up(diagonals, MATVEC_DIAGONALS_PER_PASS));
}

INLINE void multiply_block(bool singly, const matvec *product, range rows) {
    const matrix *a = &product->a;
    assert(a->by_diagonals && a->structure == TRIANGULAR && !product->alpha);
    range offsets = offsets_in_row(a);
    int64_t each = diagonals_per_pass(diagonals_held(a));
    for (int64_t d = offsets.begin; d < offsets.end; d += each) {
        diagonal_pass p = {.a = a->base,
                           .x = product->x.first,
                           .y = product->z.first,
                           .x_inc = singly ? product->x.inc : 1,
                           .y_inc = singly ? product->z.inc : 1,
                           .n = product->n,
                           .step = a->transposed ? a->step : 1 - a->step,
                           .offsets = {d, min(d + each, offsets.end)},
                           .continues = d > offsets.begin,
                           .adds_x = a->unit && d + each >= offsets.end,
                           .signs = signs_for(a->conjugated)};
        if (singly)
            for (int64_t i = rows.begin; i < rows.end; i++) multiply_edge_rows(&p, i, 1);
        else
            multiply_rows_of_pass(&p, rows);
    }
}

void PER_ISA(multiply_diagonals)(const matvec *p, range rows) {
    for (int64_t i = rows.begin; i < rows.end; i += BLOCK_ROWS)
        multiply_block(false, p, (range){i, min(i + BLOCK_ROWS, rows.end)});
}

void PER_ISA(multiply_diagonals_singly)(const matvec *p, range rows) {
    multiply_block(true, p, rows);
}
