/* A large symmetric matrix times a few columns is bound by memory, so each stored block is fetched
 * once and used twice: as itself, and as its mirror image.
 *
 * A product from the right is done as its transpose. The blocks are taken in waves, in column
 * order of the lower triangle. A wave's sums are kept, then added to C, and in that order each row
 * of C meets its blocks of terms in turn. */
#include "cpu/matmul.h"

enum {
    MOST_COLUMNS = 256 / REAL_BYTES / PARTS, /* with more, arithmetic hides the second fetch */
    MOST_BLOCKS = 256,                       /* in a wave */
    WAVE_SCALARS = (8 << 20) / SCALAR_BYTES,
};

typedef struct {
    matmul product; /* with the symmetric matrix on the left */
    bool c_transposed;
    int blocks;
    struct {
        int32_t row, column; /* counted in blocks; row >= column */
    } block[MOST_BLOCKS];
    scalar *sums; /* for each block and then its mirror image, DEPTH rows of every column */
} wave;

static range block_range(const wave *w, int64_t index) {
    return (range){index * DEPTH, min((index + 1) * DEPTH, w->product.m)};
}

static scalar *sums_of(const wave *w, int block, bool mirrored) {
    return w->sums + (2 * block + mirrored) * (DEPTH * w->product.n);
}

static void sum_block(const wave *w, int b, bool mirrored) {
    range rows = block_range(w, mirrored ? w->block[b].column : w->block[b].row);
    range terms = block_range(w, mirrored ? w->block[b].row : w->block[b].column);
    part share = {rows, {0, w->product.n}, terms, sums_of(w, b, mirrored) - rows.begin, DEPTH, NULL,
                  NULL};
    multiply_part(&w->product, &share);
}

static void multiply_task(const void *context, int b) {
    const wave *w = context;
    bool first = w->product.a.lower;
    sum_block(w, b, w->block[b].row != w->block[b].column && first);
    if (w->block[b].row != w->block[b].column) sum_block(w, b, !first);
}

/* Adds the wave's sums to one block of rows of C. */
static void add_task(const void *context, int row) {
    static const scalar one = 1;
    const wave *w = context;
    const matmul *p = &w->product;
    finish_kernel *finish = active_kernels()->finish;
    range rows = block_range(w, row);
    int64_t count = length_of(rows);
    int own[MOST_BLOCKS];
    int owned = 0;
    for (int b = 0; b < w->blocks; b++)
        if (w->block[b].row == row || w->block[b].column == row) own[owned++] = b;

    scalar buffer[DEPTH];
    for (int64_t j = 0; owned > 0 && j < p->n; j++) {
        scalar *c =
            w->c_transposed ? p->c + j + rows.begin * p->ldc : p->c + rows.begin + j * p->ldc;
        scalar *column = w->c_transposed ? buffer : c;
        for (int64_t i = 0; w->c_transposed && i < count; i++) buffer[i] = c[i * p->ldc];
        for (int turn = 0; turn < owned; turn++) {
            int b = own[turn];
            bool mirrored = w->block[b].row != row;
            bool first_terms = !mirrored && w->block[b].column == 0;
            finish(count, sums_of(w, b, mirrored) + j * DEPTH, NULL, p->alpha,
                   first_terms ? p->beta : &one, column, column);
        }
        for (int64_t i = 0; w->c_transposed && i < count; i++) c[i * p->ldc] = buffer[i];
    }
}

/* B A = (A^T B^T)^T, and the transpose of a Hermitian matrix is its conjugate. */
static matmul transpose_of(const matmul *p) {
    matmul t = *p;
    t.m = p->n;
    t.n = p->m;
    t.a = p->b;
    t.a.conjugated ^= t.a.structure == HERMITIAN;
    t.b = p->a;
    t.b.transposed = !t.b.transposed;
    return t;
}

static void run_wave(tsr_handle h, const wave *w, int row_blocks) {
    int64_t n = w->product.n;
    int64_t area = (int64_t)w->blocks * DEPTH * DEPTH;
    tsri_run(h, &(job){multiply_task, w, w->blocks,
                       time_to_read(area) + time_to_multiply(area, n, 2), .sweep = true});
    tsri_run(h, &(job){add_task, w, row_blocks, time_to_read(4 * n * DEPTH * w->blocks),
                       .sweep = false});
}

bool matmul_skinny(tsr_handle h, const matmul *p) {
    wave w;
    w.c_transposed = p->a.structure == GENERAL;
    w.product = w.c_transposed ? transpose_of(p) : *p;
    if (w.product.n > MOST_COLUMNS) return false;

    int row_blocks = (int)divide_up(w.product.m, DEPTH);
    int64_t per_block = 2 * DEPTH * w.product.n;
    int64_t most =
        min(min(WAVE_SCALARS / per_block, MOST_BLOCKS), row_blocks * (row_blocks + 1LL) / 2);
    w.sums = tsri_scratch(SCRATCH_OF_CALL, most * per_block * sizeof(scalar));
    if (!w.sums) return false;

    w.blocks = 0;
    for (int column = 0; column < row_blocks; column++) {
        for (int row = column; row < row_blocks; row++) {
            w.block[w.blocks].row = row;
            w.block[w.blocks].column = column;
            if (++w.blocks < most && column < row_blocks - 1) continue;
            run_wave(h, &w, row_blocks);
            w.blocks = 0;
        }
    }
    return true;
}
