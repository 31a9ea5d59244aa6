/* Level 3 on the GPU: the choice of tile, and how far to split the terms. */
#include "cuda/typed.h"

typedef struct {
    kernel_id kernel;
    int columns;
    int blocks;       /* that it takes to keep a multiprocessor busy */
    int fewest_terms; /* that are worth a split */
} tile_shape;

static tile_shape shape_for(int64_t columns) {
    if (columns <= min(2 * NARROW_COLUMNS, MIDDLE_COLUMNS / 2))
        return (tile_shape){MULTIPLY_NARROW_TILES, NARROW_COLUMNS, 6, 64};
    if (columns <= MIDDLE_COLUMNS)
        return (tile_shape){MULTIPLY_MIDDLE_TILES, MIDDLE_COLUMNS, 4, 128};
    return (tile_shape){MULTIPLY_WIDE_TILES, WIDE_COLUMNS, SCALAR_BYTES == 4 ? 2 : 1, 256};
}

/* The transpose of a symmetric matrix is itself, and of a Hermitian one its conjugate. */
static factor factor_of(const matrix *a, int64_t rows, bool on_right) {
    return (factor){
        .base = (const number *)a->base,
        .step = a->step,
        .rows = rows,
        .shape = a->structure,
        .lower = a->lower,
        .transposed = a->transposed != on_right,
        .conjugated = a->conjugated != (on_right && a->structure == HERMITIAN),
    };
}

/* The narrow tiles have few columns, so a product with few rows is done as its transpose. */
static matmul_arguments arguments_for(tsr_handle h, const matmul *p) {
    factor left = factor_of(&p->a, p->m, false);
    factor right = factor_of(&p->b, p->n, true);
    bool transposed = p->m < p->n && p->m <= MIDDLE_COLUMNS;
    return (matmul_arguments){
        .alpha = multiplier_of(h, p->alpha),
        .beta = multiplier_of(h, p->beta),
        .left = transposed ? right : left,
        .right = transposed ? left : right,
        .c = (number *)p->c,
        .c_row_step = transposed ? p->ldc : 1,
        .c_column_step = transposed ? 1 : p->ldc,
        .terms = (int)p->k,
    };
}

static void cut_tiles(matmul_arguments *m, tile_shape shape, int multiprocessors) {
    m->tiles_across = divide_up(m->right.rows, shape.columns);
    m->tiles = divide_up(m->left.rows, TILE_ROWS) * m->tiles_across;
    int64_t wanted = max(
        min((int64_t)shape.blocks * multiprocessors / m->tiles, m->terms / shape.fewest_terms), 1);
    m->split_terms = (int)round_up(divide_up(m->terms, wanted), TILE_TERMS);
    m->splits = divide_up(m->terms, m->split_terms);
}

static void launch(visit *v, kernel_id kernel, int64_t items, matmul_arguments *arguments) {
    arguments->items = items;
    tsri_launch(v, MODULE, kernel, items, arguments);
}

tsr_status cuda_matmul(tsr_handle h, const matmul *p) {
    if (!has_mirror(&p->a) && !has_mirror(&p->b)) return tsri_not_on_gpu(p->routine);
    matmul_arguments m = arguments_for(h, p);
    bool multiplies = !known_to_be(h, p->alpha, 0);
    bool from_left = p->a.structure != GENERAL;
    if (!(check_multipliers(p->routine, m.alpha, m.beta) &&
          (!multiplies || (check_aligned(p->routine, from_left ? "a" : "b", p->a.base) &&
                           check_aligned(p->routine, from_left ? "b" : "a", p->b.base))) &&
          check_aligned(p->routine, "c", p->c)))
        return TSR_INVALID_ARGUMENT;

    tile_shape shape = shape_for(m.right.rows);
    if (multiplies) cut_tiles(&m, shape, h->gpu->multiprocessors);
    int64_t elements = p->m * p->n;
    visit v;
    m.workspace = tsri_begin_product(&v, h->gpu, p->routine,
                                     m.splits > 1 ? m.splits * elements * sizeof(number) : 0);
    if (multiplies) launch(&v, shape.kernel, m.splits * m.tiles, &m);
    if (m.splits != 1) launch(&v, FINISH_MATMUL, divide_up(elements, THREADS), &m);
    return tsri_end_product(&v);
}
