/* A small C with many terms. The blocks of terms are summed in waves, side by side, and each wave's
 * sums then enter C in order. */
#include "cpu/matmul.h"

enum { WAVE_SCALARS = (2 << 20) / SCALAR_BYTES };

typedef struct {
    const matmul *p;
    int64_t first_term, ld;
    scalar *sums;
} wave;

static scalar *sums_of(const wave *w, int block) { return w->sums + block * w->ld * w->p->n; }

static void sum_block(const void *context, int block) {
    const wave *w = context;
    int64_t first = w->first_term + (int64_t)block * DEPTH;
    matmul p = *w->p;
    p.k = min(p.k - first, DEPTH);
    p.a = corner_of(p.a, 0, first);
    p.b = corner_of(p.b, first, 0);
    p.c = sums_of(w, block);
    p.ldc = w->ld;
    p.alpha = NULL;
    multiply_part(&p, (range){0, p.m}, (range){0, p.n});
}

bool matmul_deep(tsr_handle h, const matmul *p) {
    wave w = {p, 0, round_up(p->m, LINE), NULL};
    int64_t most = min(WAVE_SCALARS / (w.ld * p->n), divide_up(p->k, DEPTH));
    w.sums = tsri_scratch(SCRATCH_OF_CALL, most * w.ld * p->n * sizeof(scalar));
    if (!w.sums) return false;
    destination to = {p->c, p->ldc, p->alpha, p->beta};
    for (; w.first_term < p->k; w.first_term += most * DEPTH) {
        int blocks = (int)min(most, divide_up(p->k - w.first_term, DEPTH));
        int64_t nanoseconds = time_to_multiply(w.ld, p->n, (int64_t)blocks * DEPTH);
        tsri_run(h, &(job){sum_block, &w, blocks, nanoseconds, .sweep = false});
        for (int block = 0; block < blocks; block++, to.beta = &one)
            active_matmul_kernels()->deliver(p->m, p->n, sums_of(&w, block), w.ld,
                                             diagonals_of_c(p), &to);
    }
    return true;
}
