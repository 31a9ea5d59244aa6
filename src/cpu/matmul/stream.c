/* A large operand that is contiguous across the terms, against a few columns. A register tile would
 * hop through DEPTH of its columns at once, which memory serves slowly. So the chains pause every
 * few terms, and long runs of rows stream past. A large B is done as the transposed product. */
#include "cpu/matmul/matmul.h"

enum {
    STREAMS = 8,                             /* columns read side by side */
    SUM_SCALARS = (64 << 10) / SCALAR_BYTES, /* that wait between the pauses */
};

static void stream_rows(block_product *block, const matrix *large, const matrix *few,
                        int64_t terms) {
    int64_t run = terms * large->step > NEAR_SCALARS ? STREAMS : DEPTH;
    for (int64_t t = 0; t < terms; t += run) {
        block->depth = min(terms - t, run);
        block->a = large->base + t * large->step;
        block->b = few->base + t * block->b_step;
        block->resumes = t % DEPTH != 0;
        block->pauses = t + run < terms && (t + run) % DEPTH != 0;
        active_matmul_kernels()->multiply_block(block);
        if (!block->pauses) block->to.beta = &one;
    }
}

bool multiply_streaming(execution *e, const matmul *p, range rows, range columns, bool transposed) {
    const matmul_kernels *k = active_matmul_kernels();
    scalar *room = take_scratch(e, 2 * SUM_SCALARS * sizeof *room);
    if (!room) return false;
    range along = transposed ? columns : rows, across = transposed ? rows : columns;
    matrix large = transposed ? transpose_of(p->b) : p->a;
    matrix few = corner_of(transposed ? transpose_of(p->a) : p->b, 0, across.begin);
    block_product block = {.columns = length_of(across),
                           .a_strip_step = k->tile_rows,
                           .a_step = large.step,
                           .b_step = row_step_of(&few),
                           .ldb = column_step_of(&few),
                           .a_conjugated = large.conjugated,
                           .b_conjugated = few.conjugated,
                           .paused = room};
    int64_t most = SUM_SCALARS / (PARTS * block.columns) & -TALLEST_TILE;
    int64_t height =
        round_up(divide_up(length_of(along), divide_up(length_of(along), most)), TALLEST_TILE);
    scalar *turned = room + SUM_SCALARS;
    for (int64_t i = along.begin; i < along.end; i += height) {
        scalar *c = p->c + (transposed ? across.begin + i * p->ldc : i + across.begin * p->ldc);
        matrix corner = corner_of(large, i, 0);
        block.rows = min(along.end - i, height);
        block.to =
            (destination){transposed ? turned : c, transposed ? height : p->ldc, p->alpha, p->beta};
        if (transposed && p->alpha && *p->beta != 0)
            k->transpose(block.columns, block.rows, c, p->ldc, turned, height);
        stream_rows(&block, &corner, &few, p->k);
        if (transposed) k->transpose(block.rows, block.columns, turned, height, c, p->ldc);
    }
    release_scratch(e, room);
    return true;
}
