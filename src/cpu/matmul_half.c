/* A block of a C of which only one half is held. A tile that crosses the diagonal is summed aside,
 * and only what is held is added to C. */
#include "cpu/matmul.h"

/* These rows start at a whole vector, and at a whole strip unless they lie within one. */
INLINE void select_rows(const matmul_kernels *k, const block_product *whole, range rows,
                        block_product *part) {
    int64_t in_strip = rows.begin & (k->tile_rows - 1);
    int64_t strip = rows.begin >> __builtin_ctz(k->tile_rows);
    part->a = whole->a + strip * whole->a_strip_step + in_strip;
    part->rows = length_of(rows);
}

void multiply_half_block(const block_product *block, diagonal_range held) {
    const matmul_kernels *k = active_matmul_kernels();
    int64_t height = k->tile_rows;
    _Alignas(64) scalar sums[TALLEST_TILE * TILE_COLUMNS];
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
        for (range rows = {0, any.begin}; rows.end < any.end;) {
            destination to = block->to;
            to.c += rows.end + j * to.ldc;
            bool whole = rows.end == all.begin && all.begin < all.end;
            rows = (range){rows.end, whole ? all.end : min((rows.end + height) & -height, any.end)};
            select_rows(k, block, rows, &part);
            part.to = whole ? to : (destination){sums, height, NULL, NULL};
            if (!whole && block->far)
                for (int64_t c = 0; c < part.columns; c++)
                    for (int64_t i = 0; i < part.rows + LINE; i += LINE)
                        __builtin_prefetch(to.c + i + c * to.ldc, 1);
            k->multiply_block(&part);
            int64_t shift = j - rows.begin;
            if (!whole)
                k->deliver(part.rows, part.columns, sums, height,
                           (diagonal_range){held.begin + shift, held.end + shift}, &to);
        }
    }
}
