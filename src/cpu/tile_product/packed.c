/* A part of a product of tiles by level 3's kernel, with decoding as its way of packing.
 *
 * That kernel's registers run down the columns of its C, and here they run along the rows. So it is
 * given the transposed product: our B is its packed operand, and our A is the one that it
 * broadcasts.
 *
 *     for each block of DEPTH terms
 *         for each block of columns:   decode that block of B, which stays in the L2 cache
 *             for each piece of rows:  decode those rows of A, the first time; multiply
 */
#include "cpu/tile_product/product.h"

/* So many rows of A and C are taken at a time, so that they are converted while they are close. */
enum { PIECE_ROWS = 8 * PANEL_COLUMNS };

/* A part's scratch memory. */
typedef struct {
    float *b;      /* one block, in packed strips */
    float *a;      /* all the part's rows, for one block of terms */
    float *scales; /* of the block of B */
    int64_t lda;
    accumulator sums;
} packed_buffers;

INLINE void pack_b(const packed_buffers *buffers, range terms, range columns) {
    const tile_product *p = &buffers->sums.product->p;
    panel_pass packing = {.scales_ld = round_up(length_of(columns), B_PANEL),
                          .out = buffers->b,
                          .ld = length_of(terms)};
    if (p->b_scales.data) {
        tsri_decode_b_scales(p, terms, columns, buffers->scales, packing.scales_ld);
        packing.scales = buffers->scales;
    }
    tsri_pass_over_b(p, terms, columns, &packing);
}

static void multiply_by_block(const packed_buffers *buffers, range terms, range columns) {
    const tile_product *p = &buffers->sums.product->p;
    const matmul_kernels *kernels = active_matmul_kernels();
    const c_rectangle part = buffers->sums.part;
    int64_t depth = length_of(terms);
    pack_b(buffers, terms, columns);
    /* If the part's sums and rows of A do not stay in the L2 cache, the kernel prefetches them. */
    int64_t floats = length_of(part.rows) * (length_of(part.columns) + depth);
    bool is_far = floats > machine()->operands.within_l2 / SCALAR_BYTES;
    for (int64_t i = part.rows.begin; i < part.rows.end; i += PIECE_ROWS) {
        c_rectangle piece = {.rows = piece_at(i, PIECE_ROWS, part.rows.end), .columns = columns};
        float *a = buffers->a + (i - part.rows.begin) * buffers->lda;
        if (columns.begin == part.columns.begin)
            tsri_decode_a(p, piece.rows, terms, a, buffers->lda);
        kernels->multiply_block(&(block_product){.rows = length_of(piece.columns),
                                                 .columns = length_of(piece.rows),
                                                 .depth = depth,
                                                 .a = buffers->b,
                                                 .a_strip_step = kernels->strip_rows * depth,
                                                 .a_step = kernels->strip_rows,
                                                 .b = a,
                                                 .b_step = 1,
                                                 .ldb = buffers->lda,
                                                 .to = tsri_open_sums(&buffers->sums, piece, terms),
                                                 .far = is_far ? &(forecast){0} : NULL});
        tsri_close_sums(&buffers->sums, piece, terms);
    }
}

/* The blocks of B are about equally wide, and are whole panels. They are no wider than level 3
 * would pack, and a part of few rows gains nothing from wide ones. */
INLINE int64_t width_of_blocks(int64_t rows, int64_t columns, int64_t depth) {
    int64_t widest = min(packed_rows(depth), 2 * max(rows, B_PANEL));
    int64_t blocks = divide_up(columns, widest);
    return round_up(divide_up(columns, blocks), B_PANEL);
}

bool tsri_multiply_packed(execution *e, const oriented_product *product, c_rectangle part) {
    const tile_product *p = &product->p;
    assert(p->k > 0);
    int64_t rows = length_of(part.rows);
    int64_t columns = length_of(part.columns);
    int64_t depth = round_up(min(p->k, DEPTH), MX_BLOCK);
    int64_t width = width_of_blocks(rows, columns, depth);

    /* Where each buffer starts, in floats. B's comes first. */
    int64_t a_start = width * depth;
    int64_t scales_start = a_start + rows * depth;
    int64_t sums_start = scales_start + width * (depth / MX_BLOCK);
    int64_t floats = sums_start + tsri_accumulator_floats(p, rows, columns);
    float *room = take_scratch(e, floats * sizeof *room);
    if (!room) return false;
    packed_buffers buffers = {.b = room,
                              .a = room + a_start,
                              .scales = room + scales_start,
                              .lda = depth,
                              .sums = tsri_accumulator_in(room + sums_start, product, part)};
    for (int64_t t = 0; t < p->k; t += DEPTH)
        for (int64_t j = part.columns.begin; j < part.columns.end; j += width)
            multiply_by_block(&buffers, piece_at(t, DEPTH, p->k),
                              piece_at(j, width, part.columns.end));
    release_scratch(e, room);
    return true;
}
