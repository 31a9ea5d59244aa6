/* A large operand that is contiguous across the terms, against a few columns. A register block
 * would hop through DEPTH of its columns at once, which memory serves slowly. So the chains pause
 * every few terms, and long runs of rows stream past. A large B is done as the transposed product.
 *
 *     | | | | : : : : : : : :     The first STREAMS columns go down a run of rows, whose sums then
 *     | | | | : : : : : : : :     wait in the L2 cache for the next STREAMS.
 *     v v v v : : : : : : : :
 */
#include "cpu/matmul/matmul.h"

enum {
    /* The hardware prefetches about this many columns side by side. */
    STREAMS = 8,
    /* These wait between the pauses. More of them allow longer runs, but must stay cached. */
    SUM_SCALARS = 2 * SMALLEST_L1_BYTES / SCALAR_BYTES,
    /* With fewer terms or rows, the hopping does no harm. */
    FEWEST_TERMS = 2 * STREAMS,
    FEWEST_ROWS = 4 * TALLEST_STRIP,
};

static void stream_rows(block_product *product, const matrix *large, const matrix *few,
                        int64_t terms) {
    int64_t run = terms * large->step > scalars_within_l2() ? STREAMS : DEPTH;
    for (int64_t t = 0; t < terms; t += run) {
        product->depth = min(terms - t, run);
        product->a = large->base + t * large->step;
        product->b = few->base + t * product->b_step;
        product->resumes = t % DEPTH != 0;
        product->pauses = t + run < terms && (t + run) % DEPTH != 0;
        active_matmul_kernels()->multiply_block(product);
        if (!product->pauses) product->to.beta = &one;
    }
}

/* `room` holds the paused sums, and then as much again for a transposed piece of C. */
static void stream(const matmul *p, range rows, range columns, bool transposed, scalar *room) {
    const matmul_kernels *k = active_matmul_kernels();
    range along = transposed ? columns : rows;
    range across = transposed ? rows : columns;
    matrix large = transposed ? transpose_of(p->b) : p->a;
    matrix few = corner_of(transposed ? transpose_of(p->a) : p->b, 0, across.begin);
    block_product product = {.columns = length_of(across),
                             .a_strip_step = k->strip_rows,
                             .a_step = large.step,
                             .b_step = row_step_of(&few),
                             .ldb = column_step_of(&few),
                             .a_conjugated = large.conjugated,
                             .b_conjugated = few.conjugated,
                             .paused = room};
    int64_t longest = SUM_SCALARS / (PARTS * product.columns) / TALLEST_STRIP * TALLEST_STRIP;
    int64_t runs = divide_up(length_of(along), longest);
    int64_t height = round_up(divide_up(length_of(along), runs), TALLEST_STRIP);
    scalar *turned = room + SUM_SCALARS;

    for (int64_t i = along.begin; i < along.end; i += height) {
        range run = piece_at(i, height, along.end);
        matrix corner = corner_of(large, i, 0);
        product.rows = length_of(run);
        if (transposed) {
            dense c = block_of_ranges(result_of(p), across, run);
            product.to = (destination){turned, height, p->alpha, p->beta};
            if (*p->beta != 0) k->transpose(c.rows, c.columns, c.base, c.ld, turned, height);
            stream_rows(&product, &corner, &few, p->k);
            k->transpose(c.columns, c.rows, turned, height, c.base, c.ld);
        } else {
            dense c = block_of_ranges(result_of(p), run, across);
            product.to = (destination){c.base, c.ld, p->alpha, p->beta};
            stream_rows(&product, &corner, &few, p->k);
        }
    }
}

INLINE bool streams_a(const matmul *p, int64_t rows, int64_t columns) {
    return !p->a.transposed && columns <= FEW_COLUMNS && rows >= FEWEST_ROWS &&
           p->m * p->k > scalars_within_l2();
}

/* Rows that would leave a quarter of their vectors empty are better off as columns. */
INLINE bool streams_b(const matmul *p, int64_t rows, int64_t columns) {
    bool are_few = rows <= FEW_COLUMNS || 4 * rows <= 3 * round_up(rows, LINE);
    return p->b.transposed && are_few && columns >= TALLEST_STRIP;
}

bool multiply_streaming(execution *e, const matmul *p, range rows, range columns) {
    assert(p->alpha);
    if (p->a.structure != GENERAL || p->b.structure != GENERAL || p->c_structure != GENERAL ||
        p->k < FEWEST_TERMS)
        return false;
    bool transposed = streams_b(p, length_of(rows), length_of(columns));
    if (!transposed && !streams_a(p, length_of(rows), length_of(columns))) return false;
    scalar *room = take_scratch(e, 2 * SUM_SCALARS * sizeof *room);
    if (!room) return false;
    stream(p, rows, columns, transposed, room);
    release_scratch(e, room);
    return true;
}
