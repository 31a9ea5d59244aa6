/* The product of tiles: whether it is an sgemm, and otherwise which way round it is done. */
#include "cpu/tile_product/product.h"

/* ---- The paths for tiles ---- */

/* The short side of a skinny product must go down C. In any other, A takes one pass more than B
 * does, and a C whose rows are not contiguous takes one to be transposed. So the costs are
 *
 *     as it is:      m k, and m n unless the rows of C are contiguous
 *     transposed:    n k, and m n if they are */
static bool is_better_transposed(const tile_product *p) {
    bool is_skinny = min(p->m, p->n) <= MOST_SKINNY_ROWS && max(p->m, p->n) > MOST_SKINNY_ROWS;
    if (is_skinny) return p->n < p->m;
    double area = (double)p->m * (double)p->n;
    double saved_on_a = (double)(p->m - p->n) * (double)p->k;
    double saved_on_c = p->c.across.step == 1 ? -area : area;
    return saved_on_a + saved_on_c > 0;
}

/* C^T = B^T A^T. The block scales of both operands are already indexed by row or column, then term.
 */
static void multiply_as_tiles(execution *e, const tile_product *p) {
    oriented_product product = {.p = *p, .transposed = is_better_transposed(p)};
    if (product.transposed) {
        SWAP(product.p.m, product.p.n);
        SWAP(product.p.a_scales, product.p.b_scales);
        product.p.a = view_transposed(p->b);
        product.p.b = view_transposed(p->a);
        product.p.c = view_transposed(p->c);
    }
    tsri_multiply_in_parts(e, &product);
}

/* ---- sgemm, which sums by the same chains ---- */

INLINE bool is_plain_f32(const tile_view *view) {
    return view->type == TSR_F32 && is_plain_layout(view);
}

/* A large operand that lies along the terms, against a few rows or columns. sgemm's chains would
 * pack it, and turning it a panel at a time is faster, if it has a whole chain and several panels.
 */
INLINE bool is_skinny_along_terms(const tile_product *p) {
    enum { FEWEST_PANELS = 8 };
    bool along_terms = p->m < p->n ? p->b.down.step == 1 : p->a.across.step == 1;
    return along_terms && min(p->m, p->n) <= FEW_COLUMNS && p->k >= DEPTH &&
           max(p->m, p->n) >= FEWEST_PANELS * B_PANEL;
}

INLINE bool suits_sgemm(const tile_product *p) {
    bool is_scaled = p->a_scales.data || p->b_scales.data || p->column_scales;
    return p->k > 0 && !is_scaled && is_plain_f32(&p->a) && is_plain_f32(&p->b) &&
           is_plain_f32(&p->c) && !is_skinny_along_terms(p);
}

/* A plain view, or its transpose, as level 3 sees it. */
static matrix matrix_of(const tile_view *view, bool transposed) {
    bool by_rows = view->down.step != 1;
    return (matrix){.base = (const float *)view->data + index_of(view, 0, 0),
                    .step = by_rows ? view->down.step : view->across.step,
                    .transposed = by_rows != transposed};
}

/* Level 3 wants C by columns, so one that is by rows is worked out as its transpose. */
static void multiply_as_sgemm(execution *e, const tile_product *p) {
    matrix c = matrix_of(&p->c, false);
    bool transposed = c.transposed;
    matmul_by_chains(e, &(matmul){.m = transposed ? p->n : p->m,
                                  .n = transposed ? p->m : p->n,
                                  .k = p->k,
                                  .a = matrix_of(transposed ? &p->b : &p->a, transposed),
                                  .b = matrix_of(transposed ? &p->a : &p->b, transposed),
                                  .c = (float *)c.base,
                                  .ldc = c.step,
                                  .alpha = &p->alpha,
                                  .beta = &p->beta});
    if (!p->bias && !p->rectifies && !p->saturates) return;
    /* The rest is the ending of a product with no terms. */
    multiply_as_tiles(e, &(tile_product){.m = p->m,
                                         .n = p->n,
                                         .c = p->c,
                                         .bias = p->bias,
                                         .beta = 1,
                                         .rectifies = p->rectifies,
                                         .saturates = p->saturates});
}

tsr_status tsri_cpu_multiply_tiles(execution *e, const tile_product *product) {
    if (suits_sgemm(product))
        multiply_as_sgemm(e, product);
    else
        multiply_as_tiles(e, product);
    return TSR_SUCCESS;
}
