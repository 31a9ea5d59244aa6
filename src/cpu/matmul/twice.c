/* One block of a skinny product. A slab of its columns is fetched by the dot products, which follow
 * the columns, and is still in the cache when it is used again as it stands. */
#include "cpu/matmul/matmul.h"

/* Pieces of B and of the sums, with n columns, indexed by the row's number in A. */
typedef struct {
    const matmul_kernels *k;
    const matrix *a;
    int64_t n, ldb;
    const scalar *b_by_rows, *b_by_columns; /* those that the block's rows, and columns, meet */
    scalar *straight, *mirrored;
} pieces;

static void add_straight(const pieces *s, range rows, range columns, const scalar *a,
                         int64_t a_step, const scalar *beta) {
    s->k->multiply_block(&(block_product){
        length_of(rows), s->n, length_of(columns), .a = a, .a_strip_step = s->k->tile_rows,
        .a_step = a_step, .b = s->b_by_columns + columns.begin, .b_step = 1, .ldb = s->ldb,
        .to = {s->straight + rows.begin, SIDE, &one, beta}});
}

static void multiply_rectangle(const pieces *s, range rows, range columns, const scalar *beta) {
    enum { GROUP = (24 << 10) / (SIDE * SCALAR_BYTES) }; /* columns of B that stay in L1 */
    const scalar *corner = element_at(s->a, rows.begin, columns.begin);
    for (int64_t j = 0; j < s->n; j += GROUP)
        s->k->multiply_dots(&(dot_product){
            length_of(columns), min(s->n - j, GROUP), length_of(rows), .a = corner,
            .b = s->b_by_rows + rows.begin + j * s->ldb,
            .c = s->mirrored + columns.begin + j * SIDE, .lda = s->a->step, .ldb = s->ldb,
            .ldc = SIDE, .conjugated = s->a->structure == HERMITIAN, .far = j == 0});
    add_straight(s, rows, columns, corner, s->a->step, beta);
}

/* Where a slab crosses the diagonal, it is completed by packing. */
NOT_INLINE void multiply_square(const pieces *s, range slab, const scalar *beta) {
    _Alignas(64) scalar strip[4 * LINE * SLAB];
    matrix square = *s->a;
    square.base = element_at(s->a, slab.begin, slab.begin);
    int64_t size = length_of(slab);
    int64_t height = s->k->tile_rows;
    for (int64_t i = 0; i < size; i += height) {
        range rows = {i, min(i + height, size)};
        s->k->pack(&square, rows, (range){0, size}, &(strips){strip, height, 0, height});
        add_straight(s, (range){slab.begin + rows.begin, slab.begin + rows.end}, slab, strip,
                     height, beta);
    }
}

static range inside(const matmul *p, int64_t first, int64_t count) {
    return (range){max(first, 0), min(first + count, p->m)};
}

static const scalar *packed_b(const matmul_kernels *k, const matmul *p, int64_t first,
                              scalar *room) {
    range rows = inside(p, first, SIDE);
    k->pack(&p->b, rows, (range){0, p->n}, &(strips){room, SIDE, 0, SIDE});
    return room - rows.begin;
}

/* Without room, B is used where it lies. */
static void multiply_with(const matmul *p, int64_t i, int64_t j, scalar *straight, scalar *mirrored,
                          scalar *room) {
    const matmul_kernels *k = active_matmul_kernels();
    pieces s = {k, &p->a, p->n, p->b.step, p->b.base, p->b.base, straight - i, mirrored - j};
    if (room) {
        s.ldb = SIDE;
        s.b_by_rows = packed_b(k, p, i, room);
        s.b_by_columns = i == j ? s.b_by_rows : packed_b(k, p, j, room + SIDE * p->n);
    }
    const scalar *beta = &zero; /* for the rows that have no sum yet */
    for (int64_t first = j; first < j + SIDE; first += SLAB) {
        range slab = inside(p, first, SLAB);
        range rows = {i, i + SIDE};
        if (length_of(slab) <= 0) continue;
        if (i == j) rows = p->a.lower ? (range){slab.end, rows.end} : (range){i, slab.begin};
        if (length_of(rows) > 0) multiply_rectangle(&s, rows, slab, beta);
        for (int64_t c = 0; length_of(rows) == 0 && c < p->n; c++)
            memset(s.mirrored + slab.begin + c * SIDE, 0, length_of(slab) * sizeof *mirrored);
        if (i == j) multiply_square(&s, slab, p->a.lower ? beta : &zero);
        beta = &one;
    }
}

static __attribute__((cold, noinline)) void
multiply_without_memory(const matmul *p, int64_t i, int64_t j, scalar *straight, scalar *mirrored) {
    _Alignas(64) scalar room[2 * SIDE];
    for (int64_t column = 0; column < p->n; column++) {
        matmul single = columns_of(p, column, 1);
        multiply_with(&single, i, j, straight + column * SIDE, mirrored + column * SIDE, room);
    }
}

void multiply_twice(execution *e, const matmul *p, int64_t i, int64_t j, scalar *straight,
                    scalar *mirrored) {
    /* The dot products load B so often that it pays to bring it into line with the cache. */
    bool packs_b = p->b.transposed || p->n > 4;
    scalar *room = packs_b ? take_scratch(e, 2 * SIDE * p->n * sizeof *room) : NULL;
    if (room || !p->b.transposed)
        multiply_with(p, i, j, straight, mirrored, room);
    else
        multiply_without_memory(p, i, j, straight, mirrored);
    release_scratch(e, room);
}
