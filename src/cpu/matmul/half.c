/* A block of a C of which only one half is held, a panel of columns at a time.
 *
 *     . . . . .
 *     x . . . .      A strip that crosses the diagonal is summed aside,
 *     x x x . .      and only what is held is added to C.
 *     ---------
 *     x x x x x      The strips that hold all of the panel go straight to the kernel.
 *     x x x x x
 */
#include "cpu/matmul/matmul.h"

#include <fenv.h>

/* In gemmtr the other half is no mirror image, and may overflow where this one does not. The flags
 * that the strip raised are then taken back, and it is summed again without that half. */
static void sum_with_due_flags(const matmul_kernels *k, const block_product *crossing,
                               diagonal_range held) {
    enum { WATCHED = FE_INVALID | FE_OVERFLOW };
    int earlier = fetestexcept(WATCHED);
    k->multiply_block(crossing);
    int raised = fetestexcept(WATCHED) & ~earlier;
    if (!raised) return;
    feclearexcept(raised);
    for (int64_t j = 0; j < crossing->columns; j++) {
        range rows = rows_held(held, j, crossing->rows);
        block_product column = *crossing;
        column.rows = length_of(rows);
        column.columns = 1;
        column.a += rows.begin;
        column.b += j * crossing->ldb;
        column.to.c += rows.begin + j * crossing->to.ldc;
        if (column.rows > 0) k->multiply_block(&column);
    }
}

INLINE void multiply_crossing(const matmul_kernels *k, block_product *crossing,
                              const destination *to, diagonal_range held, structure of_c) {
    _Alignas(CACHE_LINE_BYTES) scalar sums[TALLEST_STRIP * PANEL_COLUMNS];
    /* The kernel would prefetch `sums` in the place of C. */
    for (int64_t j = 0; crossing->far && j < crossing->columns; j++)
        for (int64_t i = 0; i < crossing->rows + CACHE_LINE; i += CACHE_LINE)
            __builtin_prefetch(to->c + i + j * to->ldc, 1);
    crossing->to = (destination){.c = sums, .ldc = TALLEST_STRIP};
    if (of_c == TRIANGULAR)
        sum_with_due_flags(k, crossing, held);
    else
        k->multiply_block(crossing);
    k->deliver(crossing->rows, crossing->columns, sums, TALLEST_STRIP, held, to);
    crossing->to.c = NULL;
}

/* A division would take as long as a small product. */
INLINE int64_t down_to_multiple(int64_t x, int64_t power_of_two) { return x & -power_of_two; }

void multiply_half_block(const block_product *product, diagonal_range held, structure of_c) {
    const matmul_kernels *k = active_matmul_kernels();
    int64_t height = k->strip_rows;
    block_product part = *product;
    int64_t end = min(product->columns, product->rows - held.begin);
    for (int64_t j = max(1 - held.end, 0); j < end; j += PANEL_COLUMNS) {
        part.columns = min(end - j, PANEL_COLUMNS);
        part.b = product->b + j * product->ldb;
        range first = rows_held(held, j, product->rows);
        range last = rows_held(held, j + part.columns - 1, product->rows);

        /* The rows that any of these columns holds, and the strips that all of them do. */
        range any = {down_to_multiple(first.begin, k->vector_rows), last.end};
        range all = {down_to_multiple(last.begin + height - 1, height),
                     first.end == product->rows ? first.end : down_to_multiple(first.end, height)};
        for (int64_t i = any.begin; i < any.end; i += part.rows) {
            destination to = product->to;
            to.c += i + j * to.ldc;
            int64_t strip = i >> __builtin_ctzll(height);
            part.a = product->a + strip * product->a_strip_step + (i - strip * height);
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
