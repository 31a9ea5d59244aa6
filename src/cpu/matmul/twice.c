/* One block of a skinny product, a slab of columns at a time. The dot products follow the slab's
 * columns and so fetch it; they give its mirror image's sums. It is then still in the cache when
 * the block kernel uses it as it stands.
 *
 *     +--+                A block on the diagonal of a lower half. Each slab has a square, which is
 *     |sq|                completed by packing and used once, and a rectangle below that.
 *     +--+--+
 *     |  |sq|
 *     |re+--+--+
 *     |ct|  |sq|
 *     +--+--+--+
 */
#include "cpu/matmul/matmul.h"

/* The pieces of B and of the sums that a block meets. They have n columns, and are indexed by the
 * number of the row in A. */
typedef struct {
    const matmul_kernels *kernels;
    const matrix *a;
    int64_t n, ldb;
    const scalar *b_by_rows, *b_by_columns; /* those that the block's rows, and columns, meet */
    scalar *straight, *mirrored;
} pieces;

static void add_straight(const pieces *s, range rows, range columns, const scalar *a,
                         int64_t a_step, const scalar *beta) {
    block_product product = {.rows = length_of(rows),
                             .columns = s->n,
                             .depth = length_of(columns),
                             .a = a,
                             .a_strip_step = s->kernels->strip_rows,
                             .a_step = a_step,
                             .b = s->b_by_columns + columns.begin,
                             .b_step = 1,
                             .ldb = s->ldb,
                             .to = {s->straight + rows.begin, SKINNY_BLOCK, &one, beta}};
    s->kernels->multiply_block(&product);
}

static void multiply_rectangle(const pieces *s, range rows, range columns, const scalar *beta) {
    /* These columns of B stay in the L1 cache, while A passes through the other quarter. */
    enum { GROUP = SMALLEST_L1_BYTES * 3 / 4 / (SKINNY_BLOCK * SCALAR_BYTES) };
    const scalar *corner = element_at(s->a, rows.begin, columns.begin);
    for (int64_t j = 0; j < s->n; j += GROUP) {
        dot_product dots = {.rows = length_of(columns),
                            .columns = min(s->n - j, GROUP),
                            .depth = length_of(rows),
                            .a = corner,
                            .b = s->b_by_rows + rows.begin + j * s->ldb,
                            .c = s->mirrored + columns.begin + j * SKINNY_BLOCK,
                            .lda = s->a->step,
                            .ldb = s->ldb,
                            .ldc = SKINNY_BLOCK,
                            .conjugated = s->a->structure == HERMITIAN,
                            .far = j == 0};
        s->kernels->multiply_dots(&dots);
    }
    add_straight(s, rows, columns, corner, s->a->step, beta);
}

static void clear_mirrored(const pieces *s, range slab) {
    for (int64_t j = 0; j < s->n; j++)
        memset(s->mirrored + slab.begin + j * SKINNY_BLOCK, 0, length_of(slab) * sizeof(scalar));
}

NOT_INLINE void multiply_square(const pieces *s, range slab, const scalar *beta) {
    _Alignas(CACHE_LINE_BYTES) scalar strip[TALLEST_STRIP * SKINNY_SLAB];
    matrix square = *s->a;
    square.base = element_at(s->a, slab.begin, slab.begin);
    int64_t size = length_of(slab);
    int64_t height = s->kernels->strip_rows;
    for (int64_t i = 0; i < size; i += height) {
        range rows = piece_at(i, height, size);
        s->kernels->pack(&square, rows, whole(size), &ONE_STRIP(strip, height));
        add_straight(s, (range){slab.begin + rows.begin, slab.begin + rows.end}, slab, strip,
                     height, beta);
    }
}

/* Those of `count` rows or columns from `first` on that A has. */
static range inside(const matmul *p, int64_t first, int64_t count) {
    return (range){max(first, 0), min(first + count, p->m)};
}

/* Returns a stand-in for the packed rows of B that is indexed by row number. */
static const scalar *pack_rows_of_b(const matmul *p, int64_t first, scalar *room) {
    range rows = inside(p, first, SKINNY_BLOCK);
    active_matmul_kernels()->pack(&p->b, rows, whole(p->n), &ONE_STRIP(room, SKINNY_BLOCK));
    return room - rows.begin;
}

/* Without room, B is used where it lies. */
static void multiply_with(const matmul *p, int64_t i, int64_t j, scalar *straight, scalar *mirrored,
                          scalar *room) {
    pieces s = {.kernels = active_matmul_kernels(),
                .a = &p->a,
                .n = p->n,
                .ldb = p->b.step,
                .b_by_rows = p->b.base,
                .b_by_columns = p->b.base,
                .straight = straight - i,
                .mirrored = mirrored - j};
    bool is_diagonal = i == j;
    if (room) {
        s.ldb = SKINNY_BLOCK;
        s.b_by_rows = pack_rows_of_b(p, i, room);
        s.b_by_columns =
            is_diagonal ? s.b_by_rows : pack_rows_of_b(p, j, room + SKINNY_BLOCK * p->n);
    }

    const scalar *beta = &zero; /* The first slab starts the straight sums. */
    for (int64_t first = j; first < j + SKINNY_BLOCK; first += SKINNY_SLAB) {
        range slab = inside(p, first, SKINNY_SLAB);
        if (length_of(slab) <= 0) continue;
        range rows = {i, i + SKINNY_BLOCK};
        if (is_diagonal && p->a.lower) rows.begin = slab.end;
        if (is_diagonal && !p->a.lower) rows.end = slab.begin;
        if (length_of(rows) > 0)
            multiply_rectangle(&s, rows, slab, beta);
        else
            clear_mirrored(&s, slab);
        /* In an upper half, no earlier slab has reached the square's rows. */
        if (is_diagonal) multiply_square(&s, slab, p->a.lower ? beta : &zero);
        beta = &one;
    }
}

static __attribute__((cold, noinline)) void
multiply_without_memory(const matmul *p, int64_t i, int64_t j, scalar *straight, scalar *mirrored) {
    _Alignas(CACHE_LINE_BYTES) scalar room[2 * SKINNY_BLOCK];
    for (int64_t column = 0; column < p->n; column++) {
        matmul single = with_one_column(p, column);
        int64_t offset = column * SKINNY_BLOCK;
        multiply_with(&single, i, j, straight + offset, mirrored + offset, room);
    }
}

void multiply_twice(execution *e, const matmul *p, int64_t i, int64_t j, scalar *straight,
                    scalar *mirrored) {
    /* With more columns, the dot products load B so often that it pays to align it. */
    enum { MOST_COLUMNS_IN_PLACE = 4 };
    assert(p->a.lower ? i >= j : i <= j);
    bool packs_b = p->b.transposed || p->n > MOST_COLUMNS_IN_PLACE;
    scalar *room = packs_b ? take_scratch(e, 2 * SKINNY_BLOCK * p->n * sizeof *room) : NULL;
    if (room || !p->b.transposed)
        multiply_with(p, i, j, straight, mirrored, room);
    else
        multiply_without_memory(p, i, j, straight, mirrored);
    release_scratch(e, room);
}
