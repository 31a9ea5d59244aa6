/* The level-3 product of one block of terms, a register tile at a time. */
#include "kernel/matmul/tile.h"

/* The last vector of each column has `last` rows. A load must wait for any masked store whose spare
 * lanes it meets, so all the loads go first. */
INLINE void update_tile(int vecs, int columns, update u, vec tile[][TILE_VECS], const scalar *c,
                        int64_t ldc, int64_t last) {
    UNROLLED (j, columns) {
        UNROLLED (v, vecs)
            tile[j][v] = updated(&u, tile[j][v], c + v * VEC, v == vecs - 1 ? last : VEC);
        c = in_register(c + ldc);
    }
}

INLINE void store_tile(int vecs, int columns, const block_product *p, column_sums *sums, scalar *c,
                       int64_t last) {
    int64_t ldc = p->to.ldc;
    factor signs = signs_of_product(p->a_conjugated, p->b_conjugated);
    vec tile[TILE_COLUMNS][TILE_VECS];
    UNROLLED (j, columns)
        UNROLLED (v, vecs) tile[j][v] = sum_of(sums[j], v, signs);
    if (p->to.alpha) {
        update u = update_with(p->to.alpha, p->to.beta);
        if (!u.reads)
            update_tile(vecs, columns, (update){u.alpha, u.beta, false, false}, tile, c, ldc, last);
        else if (u.scales)
            update_tile(vecs, columns, (update){u.alpha, u.beta, true, true}, tile, c, ldc, last);
        else
            update_tile(vecs, columns, (update){u.alpha, u.beta, true, false}, tile, c, ldc, last);
    }
    UNROLLED (j, columns) {
        UNROLLED (v, vecs) v_store_first(c + v * VEC, tile[j][v], v == vecs - 1 ? last : VEC);
        c = (scalar *)in_register(c + ldc);
    }
}

/* A burst of prefetches would stall the loop, so they come a few at a time: in each run of terms, a
 * column of this tile of C, and a piece of the column of B that starts at `later_b`. */
INLINE void multiply_tile(int vecs, int columns, bool cut, const block_product *p, const scalar *a,
                          const scalar *b, const scalar *later_b, scalar *c, int64_t last) {
    enum { RUNS = 8, LONGEST_RUN = DEPTH / RUNS };
    int64_t a_step = p->a_step;
    int64_t b_step = p->b_step;
    int64_t ldb = p->ldb;
    mask last_of_a = first_scalars(p->a_padded ? VEC : last);
    column_sums sums[TILE_COLUMNS];
    clear_tile(vecs, columns, sums);
    int64_t left = p->depth;
    int64_t run = p->far ? max(left / RUNS, 4) : left;
    int64_t turn = 0;
    do {
        if (p->far) {
            const scalar *column = c + min(turn++, columns - 1) * p->to.ldc;
            UNROLLED (line, (vecs * VEC + LINE - 1) / LINE)
                __builtin_prefetch(column + line * LINE, 1);
            __builtin_prefetch(column + vecs * VEC - 1, 1);
            UNROLLED (line, LONGEST_RUN / LINE + 1) __builtin_prefetch(later_b + line * LINE, 0, 2);
            later_b += run;
        }
        int64_t pause = max(left - run, 0);
        do {
            vec rows[TILE_VECS];
            load_rows(vecs, cut, last_of_a, a, rows);
            add_term(vecs, columns, rows, b, ldb, sums);
            a += a_step;
            b += b_step;
        } while (--left > pause);
    } while (left > 0);
    store_tile(vecs, columns, p, sums, c, cut ? last : VEC);
}

INLINE void multiply_strips(int columns, const block_product *p, const scalar *b, scalar *c) {
    const scalar *a = p->a;
    int64_t rows = p->rows;
    const scalar *later_b = b + columns * p->ldb;
    for (int ahead = 1; rows >= TILE_ROWS;
         rows -= TILE_ROWS, a += p->a_strip_step, c += TILE_ROWS) {
        multiply_tile(TILE_VECS, columns, false, p, a, b, later_b, c, VEC);
        if (ahead++ < TILE_COLUMNS) later_b += p->ldb;
    }
    int64_t vecs = divide_up(rows, VEC);
    WITH_CONSTANT(vecs, TILE_VECS, multiply_tile, columns, true, p, a, b, later_b, c,
                  rows - (vecs - 1) * VEC);
}

void PER_ISA(multiply_block)(const block_product *p) {
    for (int64_t j = 0, width = 0; j < p->columns; j += width) {
        width = next_tile_width(p->columns - j, TILE_COLUMNS);
        WITH_CONSTANT(width, TILE_COLUMNS, multiply_strips, p, p->b + j * p->ldb,
                      p->to.c + j * p->to.ldc);
    }
}
