/* A large symmetric matrix times a few columns is bound by memory, so each stored block is fetched
 * once and used twice. A product from the right is done as its conjugate transpose.
 *
 * The blocks are taken in waves, in the order in which they are stored. A wave's sums are kept, and
 * then added to C in that same order. */
#include "cpu/matmul/matmul.h"

enum {
    MOST_BLOCKS = 256, /* in a wave */
    WAVE_SCALARS = (8 << 20) / SCALAR_BYTES,
};

typedef struct {
    matmul product; /* with the symmetric matrix on the left */
    bool c_transposed, c_conjugated;
    scalar alpha, beta; /* beta is 1 after the first wave */
    int64_t origin;     /* of the first block; a short one is where it has no rectangle's rows */
    int blocks;
    struct {
        int32_t row, column; /* counted in blocks */
    } block[MOST_BLOCKS];
    scalar *sums; /* for each block and then its mirror image, SIDE rows of every column */
} wave;

static int64_t start_of(const wave *w, int64_t index) { return w->origin + index * SIDE; }

static scalar *sums_of(const wave *w, int block, bool mirrored) {
    return w->sums + (2 * block + mirrored) * (SIDE * w->product.n);
}

static void multiply_task(UNUSED execution *e, const void *context, int b) {
    const wave *w = context;
    multiply_twice(e, &w->product, start_of(w, w->block[b].row), start_of(w, w->block[b].column),
                   sums_of(w, b, false), sums_of(w, b, true));
}

/* Adds the wave's sums to one block of rows of C. */
static void add_task(UNUSED execution *e, const void *context, int row) {
    const wave *w = context;
    const matmul *p = &w->product;
    const matvec_kernels *k = active_matvec_kernels();
    int64_t start = start_of(w, row);
    range rows = {max(start, 0), min(start + SIDE, p->m)};
    int64_t count = length_of(rows);
    const scalar *own[MOST_BLOCKS + 1];
    int owned = 0;
    for (int b = 0; b < w->blocks; b++) {
        if (w->block[b].row == row) own[owned++] = sums_of(w, b, false);
        if (w->block[b].column == row) own[owned++] = sums_of(w, b, true);
    }
    if (owned == 0 && w->beta == 1) return;

    scalar buffer[SIDE] = {0};
    for (int64_t j = 0; j < p->n; j++) {
        scalar *c =
            w->c_transposed ? p->c + j + rows.begin * p->ldc : p->c + rows.begin + j * p->ldc;
        scalar *column = w->c_transposed ? buffer : c;
        for (int64_t i = 0; w->c_transposed && w->beta != 0 && i < count; i++)
            buffer[i] = conjugate_if(w->c_conjugated, c[i * p->ldc]);
        if (w->beta != 1) k->scale(count, &w->beta, column);
        for (int turn = 0; turn < owned; turn++)
            k->finish(count, own[turn] + j * SIDE + (rows.begin - start), NULL, &w->alpha, &one,
                      column, column);
        for (int64_t i = 0; w->c_transposed && i < count; i++)
            c[i * p->ldc] = conjugate_if(w->c_conjugated, buffer[i]);
    }
}

static void run_wave(execution *e, wave *w, int row_blocks) {
    int64_t n = w->product.n;
    int64_t area = (int64_t)w->blocks * SIDE * SIDE;
    tsri_run(e, &(job){multiply_task, w, w->blocks,
                       time_to_read(area) + time_to_multiply(area, n, 2), .sweep = true});
    tsri_run(
        e, &(job){add_task, w, row_blocks, time_to_read(4 * n * SIDE * w->blocks), .sweep = false});
    w->blocks = 0;
    w->beta = 1;
}

static void run_waves(execution *e, wave *w, const matmul *p, int64_t most_blocks) {
    int row_blocks = (int)divide_up(w->product.m, SIDE);
    bool lower = w->product.a.lower;
    w->alpha = conjugate_if(w->c_conjugated, *p->alpha);
    w->beta = conjugate_if(w->c_conjugated, *p->beta);
    w->origin = lower ? w->product.m - (int64_t)row_blocks * SIDE : 0;
    w->blocks = 0;
    for (int column = 0; column < row_blocks; column++) {
        for (int row = lower ? column : 0; row < (lower ? row_blocks : column + 1); row++) {
            w->block[w->blocks].row = row;
            w->block[w->blocks].column = column;
            if (++w->blocks == most_blocks) run_wave(e, w, row_blocks);
        }
    }
    if (w->blocks > 0) run_wave(e, w, row_blocks);
}

/* One block and one column at a time, which changes no sum. */
static __attribute__((cold, noinline)) void run_without_memory(execution *e, wave *w,
                                                               const matmul *p) {
    _Alignas(64) scalar sums[2 * SIDE];
    const matmul whole = w->product;
    w->sums = sums;
    for (int64_t j = 0; j < whole.n; j++) {
        w->product = columns_of(&whole, j, 1);
        w->product.c += w->c_transposed ? j : j * whole.ldc;
        run_waves(e, w, p, 1);
    }
    w->sums = NULL;
}

void matmul_skinny(execution *e, const matmul *p) {
    wave w;
    w.product = *p;
    w.c_transposed = p->a.structure == GENERAL;
    w.c_conjugated = p->b.structure == HERMITIAN;
    if (w.c_transposed) {
        w.product.m = p->n;
        w.product.n = p->m;
        w.product.a = p->b;
        w.product.b = p->a;
        w.product.b.transposed = true;
        w.product.b.conjugated = w.c_conjugated;
    }
    int64_t row_blocks = divide_up(w.product.m, SIDE);
    int64_t per_block = 2 * SIDE * w.product.n;
    int64_t most =
        min(min(WAVE_SCALARS / per_block, MOST_BLOCKS), row_blocks * (row_blocks + 1) / 2);
    w.sums = take_scratch(e, most * per_block * sizeof(scalar));
    if (w.sums)
        run_waves(e, &w, p, most);
    else
        run_without_memory(e, &w, p);
    release_scratch(e, w.sums);
}
