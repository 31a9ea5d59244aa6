/* Triangular bands stored by diagonals: each diagonal times a shifted x. */
#include "kernel/matvec/product.h"

enum {
    GROUP = 4,         /* vectors in flight, enough to hide the latency of a chain */
    MOST_STREAMS = 12, /* diagonals read side by side; the hardware prefetches no more well */
    BLOCK_ROWS = 16384 / SCALAR_BYTES, /* whose results stay in the cache from pass to pass */
};

/* Some of the diagonals, over all of the rows. op(A)(i, i+d) is at a + i + d*step. */
typedef struct {
    const scalar *a, *x;
    scalar *y;
    int64_t x_inc, y_inc; /* 1, unless the rows go one at a time */
    int64_t n, step;
    range offsets;
    bool continues, adds_x; /* y holds the earlier diagonals; the unit diagonal comes next */
    factor signs;
} pass;

/* The complex products' terms, (ar xr, ai xi) and (ar xi, ai xr), are summed apart and paired off
 * at the end, which leaves one shuffle in the loop. */
typedef struct {
    vec straight, crossed;
} terms;

INLINE terms add_terms(vec a, vec x, terms sum) {
    if (!IS_COMPLEX) return (terms){v_fma(a, x, sum.straight), sum.crossed};
    a = v_in_register(a);
    x = v_in_register(x);
    return (terms){v_fma(a, x, sum.straight), v_fma(a, v_swap_parts(x), sum.crossed)};
}

INLINE void store_rows(const pass *p, terms sum, int64_t i, int64_t count) {
    mask real_parts = v_mask(0x5555);
    vec total =
        join_parts(IS_COMPLEX ? v_select(real_parts, sum.straight, sum.crossed) : sum.straight,
                   v_select(real_parts, sum.crossed, sum.straight), p->signs);
    if (p->continues) total += v_load_first(p->y + i * p->y_inc, count);
    if (p->adds_x) total += v_load_first(p->x + i * p->x_inc, count);
    v_store_first(p->y + i * p->y_inc, v_settle_zero(total), count);
}

INLINE void multiply_inner_rows(const pass *p, int64_t i) {
    terms sum[GROUP];
    UNROLLED (v, GROUP) sum[v] = (terms){v_zero(), v_zero()};
    const scalar *a = p->a + p->offsets.begin * p->step + i;
    const scalar *x = p->x + p->offsets.begin + i;
    vec shifted[GROUP + 1];
    UNROLLED (v, GROUP) shifted[v] = v_load(x + v * VEC);
    for (const scalar *end = p->x + p->offsets.end + i;; a += p->step) {
        UNROLLED (v, GROUP) sum[v] = add_terms(v_load(a + v * VEC), shifted[v], sum[v]);
        if (++x == end) break;
        /* A load that straddles two cache lines is slower than a cheap shuffle. */
        shifted[GROUP] = v_load_repeated(x + GROUP * VEC - 1, 1);
        UNROLLED (v, GROUP)
            shifted[v] = WIDE_SHUFFLES && !IS_COMPLEX ? v_shift_down(shifted[v], shifted[v + 1])
                                                      : v_load(x + v * VEC);
    }
    UNROLLED (v, GROUP) store_rows(p, sum[v], i + v * VEC, VEC);
}

/* Up to a vector of rows, in which a diagonal may begin or end. */
INLINE void multiply_edge_rows(const pass *p, int64_t i, int64_t count) {
    terms sum = {v_zero(), v_zero()};
    int64_t end = min(p->offsets.end, p->n - i);
    for (int64_t d = max(p->offsets.begin, 1 - i - count); d < end; d++) {
        mask held = v_mask(scalar_bits(-i - d, p->n - i - d, (int)count));
        sum = add_terms(v_load_masked(p->a + d * p->step + i, held),
                        v_load_masked(p->x + (i + d) * p->x_inc, held), sum);
    }
    store_rows(p, sum, i, count);
}

INLINE void multiply_rows_of_pass(const pass *p, range rows) {
    int64_t last_inner = min(rows.end, p->n - (p->offsets.end - 1)) - GROUP * VEC;
    for (int64_t i = rows.begin; i < rows.end; i += VEC) {
        if (i + p->offsets.begin >= 0)
            for (; i <= last_inner; i += GROUP * VEC) multiply_inner_rows(p, i);
        if (i < rows.end) multiply_edge_rows(p, i, min(rows.end - i, VEC));
    }
}

INLINE void multiply_block(bool singly, const matvec *product, range rows) {
    const matrix *a = &product->a;
    range offsets = offsets_in_row(a);
    int64_t streams = diagonals_held(a);
    if (streams > MOST_STREAMS) streams = divide_up(streams, divide_up(streams, MOST_STREAMS));
    for (int64_t d = offsets.begin; d < offsets.end; d += streams) {
        pass p = {.a = a->base,
                  .x = product->x.first,
                  .y = product->z.first,
                  .x_inc = singly ? product->x.inc : 1,
                  .y_inc = singly ? product->z.inc : 1,
                  .n = product->n,
                  .step = a->transposed ? a->step : 1 - a->step,
                  .offsets = {d, min(d + streams, offsets.end)},
                  .continues = d > offsets.begin,
                  .adds_x = a->unit && d + streams >= offsets.end,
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
