/* Triangular bands stored by diagonals: each diagonal times a shifted x. */
#include "kernel/arithmetic.h"

enum {
    GROUP = 4, /* vectors in flight, enough to hide the latency of a chain */
};

/* Some of the diagonals, over all of the rows. op(A)(i, i+d) is at a + i + d*step. */
typedef struct {
    const scalar *a, *x;
    scalar *y;
    int64_t n, step;
    range offsets;
    bool continues, adds_x; /* y holds the earlier diagonals; the unit diagonal comes next */
    factor signs;
} pass;

INLINE void multiply_inner_rows(const pass *p, int64_t i) {
    vec sum[GROUP];
    UNROLLED (v, GROUP) sum[v] = p->continues ? v_load(p->y + i + v * VEC) : v_zero();
    for (int64_t d = p->offsets.begin; d < p->offsets.end; d++) {
        UNROLLED (v, GROUP) {
            int64_t row = i + v * VEC;
            factor x = factor_each(v_load(p->x + row + d), p->signs);
            sum[v] = multiply_add(v_load(p->a + d * p->step + row), x, sum[v]);
        }
    }
    UNROLLED (v, GROUP) {
        int64_t row = i + v * VEC;
        v_store(p->y + row, v_settle_zero(p->adds_x ? sum[v] + v_load(p->x + row) : sum[v]));
    }
}

/* Up to a vector of rows, in which a diagonal may begin or end. */
INLINE void multiply_edge_rows(const pass *p, int64_t i, int64_t count) {
    vec sum = p->continues ? v_load_first(p->y + i, count) : v_zero();
    int64_t end = min(p->offsets.end, p->n - i);
    for (int64_t d = max(p->offsets.begin, 1 - i - count); d < end; d++) {
        mask held = v_mask(scalar_bits(-i - d, p->n - i - d, (int)count));
        factor x = factor_each(v_load_masked(p->x + i + d, held), p->signs);
        sum = multiply_add_masked(v_load_masked(p->a + d * p->step + i, held), x, sum, held);
    }
    if (p->adds_x) sum += v_load_first(p->x + i, count);
    v_store_first(p->y + i, v_settle_zero(sum), count);
}

void PER_ISA(multiply_diagonals)(const matrix *a, int64_t n, const scalar *x, int64_t begin,
                                 int64_t end, scalar *y) {
    range offsets = offsets_in_row(a);
    int64_t streams = diagonals_held(a);
    if (streams > MOST_STREAMS) streams = divide_up(streams, divide_up(streams, MOST_STREAMS));
    for (int64_t d = offsets.begin; d < offsets.end; d += streams) {
        pass p = {
            .a = a->base,
            .x = x,
            .y = y,
            .n = n,
            .step = a->transposed ? a->step : 1 - a->step,
            .offsets = {d, min(d + streams, offsets.end)},
            .continues = d > offsets.begin,
            .adds_x = a->unit && d + streams >= offsets.end,
            .signs = signs_for(a->conjugated),
        };
        int64_t last_inner = min(end, n - (p.offsets.end - 1)) - GROUP * VEC;
        for (int64_t i = begin; i < end; i += VEC) {
            if (i + d >= 0)
                for (; i <= last_inner; i += GROUP * VEC) multiply_inner_rows(&p, i);
            if (i < end) multiply_edge_rows(&p, i, min(end - i, VEC));
        }
    }
}
