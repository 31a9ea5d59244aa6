/* A block of a C of which only one half is held. A tile that crosses the diagonal is summed aside,
 * and only what is held is added to C. */
#include "cpu/matmul/matmul.h"

#include <fenv.h>

/* In gemmtr the other half is no mirror image, and may overflow where this one does not. The flags
 * that the tile raised are then taken back, and it is summed again without that half. */
static void sum_with_due_flags(const matmul_kernels *k, const block_product *tile,
                               diagonal_range held) {
    enum { WATCHED = FE_INVALID | FE_OVERFLOW };
    int earlier = fetestexcept(WATCHED);
    k->multiply_block(tile);
    int raised = fetestexcept(WATCHED) & ~earlier;
    if (!raised) return;
    feclearexcept(raised);
    for (int64_t j = 0; j < tile->columns; j++) {
        range rows = {max(j + held.begin, 0), min(j + held.end, tile->rows)};
        block_product column = *tile;
        column.rows = length_of(rows);
        column.columns = 1;
        column.a += rows.begin;
        column.b += j * tile->ldb;
        column.to.c += rows.begin + j * tile->to.ldc;
        if (column.rows > 0) k->multiply_block(&column);
    }
}

INLINE void multiply_crossing(const matmul_kernels *k, block_product *tile, const destination *to,
                              diagonal_range held, structure of_c) {
    _Alignas(64) scalar sums[TALLEST_TILE * TILE_COLUMNS];
    for (int64_t j = 0; tile->far && j < tile->columns; j++)
        for (int64_t i = 0; i < tile->rows + LINE; i += LINE)
            __builtin_prefetch(to->c + i + j * to->ldc, 1);
    tile->to = (destination){sums, TALLEST_TILE, NULL, NULL};
    if (of_c == TRIANGULAR)
        sum_with_due_flags(k, tile, held);
    else
        k->multiply_block(tile);
    k->deliver(tile->rows, tile->columns, sums, TALLEST_TILE, held, to);
    tile->to.c = NULL;
}

void multiply_half_block(const block_product *block, diagonal_range held, structure of_c) {
    const matmul_kernels *k = active_matmul_kernels();
    int64_t height = k->tile_rows;
    block_product part = *block;
    int64_t end = min(block->columns, block->rows - held.begin);
    for (int64_t j = max(1 - held.end, 0); j < end; j += TILE_COLUMNS) {
        int64_t last = min(j + TILE_COLUMNS, end) - 1;
        part.columns = last + 1 - j;
        part.b = block->b + j * block->ldb;
        /* The rows that any of these columns holds, and the strips that all of them do. */
        range any = {max(j + held.begin, 0) & -k->vector_rows, min(last + held.end, block->rows)};
        range all = {(max(last + held.begin, 0) + height - 1) & -height,
                     j + held.end >= block->rows ? block->rows : (j + held.end) & -height};
        for (int64_t i = any.begin; i < any.end; i += part.rows) {
            destination to = block->to;
            to.c += i + j * to.ldc;
            int64_t strip = i >> __builtin_ctzll(height);
            part.a = block->a + strip * block->a_strip_step + (i - strip * height);
            if (i == all.begin && i < all.end) {
                part.rows = all.end - i;
                part.to = to;
                k->multiply_block(&part);
            } else {
                part.rows = min((strip + 1) * height, any.end) - i;
                multiply_crossing(k, &part, &to, seen_from(held, i, j), of_c);
            }
        }
    }
}
