/* A large symmetric matrix times a few columns is bound by memory, so each stored block is fetched
 * once and used twice. A product from the right is done as its conjugate transpose.
 *
 *     +---+              Block 1 adds to the second block of rows of C as it stands, and to the
 *     | 0 |              first as its mirror image.
 *     +---+---+
 *     | 1 | 3 |          The blocks are taken in waves, in the order in which they are stored. Each
 *     +---+---+---+      is a task, which keeps its two sums. Then each block of rows of C is a
 *     | 2 | 4 | 5 |      task, which adds those that are its own, in that same order.
 *     +---+---+---+
 */
#include "cpu/matmul/matmul.h"

enum {
    MOST_BLOCKS = 256,         /* in a wave, whose list is on the stack */
    MOST_WAVE_BYTES = 8 << 20, /* of sums, which is half of what a thread may take */
};

typedef struct {
    int32_t row, column; /* counted in blocks */
} block_place;

typedef struct {
    matmul product; /* with the symmetric matrix on the left */
    bool c_transposed, c_conjugated;
    scalar alpha, beta; /* beta is 1 after the first wave. */
    /* Where the first block starts. A lower half has its short blocks first and an upper one last,
     * so that a block off the diagonal is short only of columns. */
    int64_t origin;
    int blocks;
    block_place places[MOST_BLOCKS];
    scalar *sums; /* for each block and then its mirror image, SKINNY_BLOCK rows of every column */
} wave;

static int64_t start_of(const wave *w, int64_t index) { return w->origin + index * SKINNY_BLOCK; }

static scalar *straight_sums(const wave *w, int index) {
    return w->sums + 2 * SKINNY_BLOCK * w->product.n * index;
}

static scalar *mirrored_sums(const wave *w, int index) {
    return straight_sums(w, index) + SKINNY_BLOCK * w->product.n;
}

static void multiply_task(execution *e, const void *shared, int index) {
    const wave *w = shared;
    block_place place = w->places[index];
    multiply_twice(e, &w->product, start_of(w, place.row), start_of(w, place.column),
                   straight_sums(w, index), mirrored_sums(w, index));
}

/* The sums of a wave that belong to one block of rows, in order. */
typedef struct {
    int count;
    const scalar *sums[MOST_BLOCKS + 1]; /* The block on the diagonal has two. */
} contributions;

/* c = beta c + alpha times each of the sums, from `offset` on. */
static void add_sums(const wave *w, const contributions *own, int64_t offset, int64_t rows,
                     scalar *c) {
    const matvec_kernels *k = active_matvec_kernels();
    if (w->beta != 1) k->scale(rows, &w->beta, c);
    for (int turn = 0; turn < own->count; turn++)
        k->finish(rows, own->sums[turn] + offset, NULL, &w->alpha, &one, c, c);
}

/* The same for a row of the caller's C. */
static void add_sums_across(const wave *w, const contributions *own, int64_t offset, int64_t rows,
                            scalar *c) {
    int64_t ldc = w->product.ldc;
    bool conjugated = w->c_conjugated;
    scalar column[SKINNY_BLOCK];
    if (w->beta != 0)
        for (int64_t i = 0; i < rows; i++) column[i] = conjugate_if(conjugated, c[i * ldc]);
    else
        memset(column, 0, sizeof column);
    add_sums(w, own, offset, rows, column);
    for (int64_t i = 0; i < rows; i++) c[i * ldc] = conjugate_if(conjugated, column[i]);
}

static void add_task(UNUSED execution *e, const void *shared, int row) {
    const wave *w = shared;
    const matmul *p = &w->product;
    contributions own;
    own.count = 0;
    for (int index = 0; index < w->blocks; index++) {
        if (w->places[index].row == row) own.sums[own.count++] = straight_sums(w, index);
        if (w->places[index].column == row) own.sums[own.count++] = mirrored_sums(w, index);
    }
    if (own.count == 0 && w->beta == 1) return;

    int64_t start = start_of(w, row);
    range rows = {max(start, 0), min(start + SKINNY_BLOCK, p->m)};
    for (int64_t j = 0; j < p->n; j++) {
        int64_t offset = j * SKINNY_BLOCK + rows.begin - start;
        if (w->c_transposed)
            add_sums_across(w, &own, offset, length_of(rows), p->c + j + rows.begin * p->ldc);
        else
            add_sums(w, &own, offset, length_of(rows), p->c + rows.begin + j * p->ldc);
    }
}

static void run_wave(execution *e, wave *w, int row_blocks) {
    int64_t n = w->product.n;
    int64_t area = (int64_t)w->blocks * SKINNY_BLOCK * SKINNY_BLOCK;
    tsri_run(e, &(job){.run = multiply_task,
                       .shared = w,
                       .tasks = w->blocks,
                       .nanoseconds = time_to_read(area) + time_to_multiply(area, n, 2),
                       .sweep = true});
    /* Each sum is read, and so is the piece of C that it is added to. */
    int64_t sums = 2 * SKINNY_BLOCK * n * w->blocks;
    tsri_run(e, &(job){.run = add_task,
                       .shared = w,
                       .tasks = row_blocks,
                       .nanoseconds = time_to_read(2 * sums)});
    w->blocks = 0;
    w->beta = 1;
}

static void run_waves(execution *e, wave *w, int64_t most_blocks) {
    const matmul *p = &w->product;
    int row_blocks = (int)divide_up(p->m, SKINNY_BLOCK);
    w->alpha = conjugate_if(w->c_conjugated, *p->alpha);
    w->beta = conjugate_if(w->c_conjugated, *p->beta);
    w->origin = p->a.lower ? p->m - (int64_t)row_blocks * SKINNY_BLOCK : 0;
    w->blocks = 0;
    for (int column = 0; column < row_blocks; column++) {
        int first_row = p->a.lower ? column : 0;
        int last_row = p->a.lower ? row_blocks - 1 : column;
        for (int row = first_row; row <= last_row; row++) {
            w->places[w->blocks++] = (block_place){row, column};
            if (w->blocks == most_blocks) run_wave(e, w, row_blocks);
        }
    }
    if (w->blocks > 0) run_wave(e, w, row_blocks);
}

/* One block and one column at a time, which changes no sum. */
static __attribute__((cold, noinline)) void run_without_memory(execution *e, wave *w) {
    _Alignas(CACHE_LINE_BYTES) scalar sums[2 * SKINNY_BLOCK];
    const matmul all = w->product;
    w->sums = sums;
    for (int64_t j = 0; j < all.n; j++) {
        w->product = with_one_column(&all, j);
        w->product.c += w->c_transposed ? j : j * all.ldc;
        run_waves(e, w, 1);
    }
    w->sums = NULL;
}

void matmul_skinny(execution *e, const matmul *p) {
    assert(has_mirror(&p->a) != has_mirror(&p->b));
    wave w;
    w.product = *p;
    w.c_transposed = has_mirror(&p->b);
    w.c_conjugated = p->b.structure == HERMITIAN;
    if (w.c_transposed) {
        w.product.m = p->n;
        w.product.n = p->m;
        w.product.a = p->b;
        w.product.b = transpose_of(p->a);
        w.product.b.conjugated = w.c_conjugated;
    }
    int64_t row_blocks = divide_up(w.product.m, SKINNY_BLOCK);
    int64_t stored_blocks = row_blocks * (row_blocks + 1) / 2;
    int64_t block_bytes = 2 * SKINNY_BLOCK * w.product.n * SCALAR_BYTES;
    int64_t most_blocks = min(min(MOST_WAVE_BYTES / block_bytes, MOST_BLOCKS), stored_blocks);
    w.sums = take_scratch(e, most_blocks * block_bytes);
    if (!w.sums) {
        run_without_memory(e, &w);
        return;
    }
    run_waves(e, &w, most_blocks);
    release_scratch(e, w.sums);
}
