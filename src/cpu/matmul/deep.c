/* A small C with many terms: threads that shared it would each read all of A or B. So they sum
 * different blocks of terms, in waves, and each wave's sums then enter C in order. */
#include "cpu/matmul/matmul.h"

enum { WAVE_SCALARS = (2 << 20) / SCALAR_BYTES };

typedef struct {
    const matmul *p;
    bool dots;
    int64_t depth, first_term, ld;
    scalar *sums;
} wave;

static scalar *sums_of(const wave *w, int block) { return w->sums + block * w->ld * w->p->n; }

static void sum_block(UNUSED execution *e, const void *context, int block) {
    const wave *w = context;
    int64_t first = w->first_term + block * w->depth;
    matmul p = *w->p;
    p.k = min(p.k - first, w->depth);
    p.a = corner_of(p.a, 0, first);
    p.b = corner_of(p.b, first, 0);
    p.c = sums_of(w, block);
    p.ldc = w->ld;
    p.alpha = NULL;
    w->dots ? matmul_by_dots(e, &p) : multiply_part(e, &p, (range){0, p.m}, (range){0, p.n});
}

bool matmul_deep(execution *e, const matmul *p, bool dots, int threads) {
    wave w = {p, dots, dots ? TERMS : DEPTH, 0, round_up(p->m, LINE), NULL};
    bool small = dots ? w.ld * p->n * threads <= WAVE_SCALARS : max(p->m, p->n) <= 2 * TALLEST_TILE;
    if (!small || p->k < 2 * w.depth * threads || p->adds_mirror) return false;
    int64_t most = min(WAVE_SCALARS / (w.ld * p->n), divide_up(p->k, w.depth));
    w.sums = take_scratch(e, most * w.ld * p->n * sizeof(scalar));
    destination to = {p->c, p->ldc, p->alpha, p->beta};
    for (; w.sums && w.first_term < p->k; w.first_term += most * w.depth) {
        int blocks = (int)min(most, divide_up(p->k - w.first_term, w.depth));
        int64_t nanoseconds = time_to_multiply(w.ld, p->n, blocks * w.depth);
        tsri_run(e, &(job){sum_block, &w, blocks, nanoseconds, .sweep = false});
        for (int block = 0; block < blocks; block++, to.beta = &one)
            active_matmul_kernels()->deliver(p->m, p->n, sums_of(&w, block), w.ld,
                                             diagonals_of_c(p), &to);
    }
    release_scratch(e, w.sums);
    return w.sums;
}
