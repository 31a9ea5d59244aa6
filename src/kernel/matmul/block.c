/* The level-3 product of one block of terms, a register tile at a time. */
#include "kernel/matmul/tile_shape.h"

/* A complex column of B counts as two real ones: A times its real parts and A times its imaginary
 * parts are summed apart, so the inner loop is the same for every type and shuffles nothing. */
typedef vec tile_sums[TILE_COLUMNS][PARTS][TILE_VECS];

INLINE vec sum_of(tile_sums sums, int column, int v) {
    return join_parts(sums[column][0][v], sums[column][PARTS - 1][v], signs_for(false));
}

/* The last vector of each column has `last` rows. A load must wait for any masked store whose spare
 * lanes it meets, so all the loads go first. */
INLINE void store_tile(int vecs, int columns, update u, tile_sums sums, scalar *c, int64_t ldc,
                       int64_t last) {
    vec results[TILE_COLUMNS][TILE_VECS];
    const scalar *old = c;
    UNROLLED (j, columns) {
        UNROLLED (v, vecs)
            results[j][v] =
                updated(&u, sum_of(sums, j, v), old + v * VEC, v == vecs - 1 ? last : VEC);
        old = in_register(old + ldc);
    }
    UNROLLED (j, columns) {
        UNROLLED (v, vecs) v_store_first(c + v * VEC, results[j][v], v == vecs - 1 ? last : VEC);
        c = (scalar *)in_register(c + ldc);
    }
}

/* Shallower blocks belong to small products, whose operands are in the cache. */
INLINE bool worth_prefetching(const block_product *p) { return p->depth > 64; }

INLINE void add_term(int vecs, int columns, const scalar *a, const scalar *b, int64_t ldb,
                     tile_sums sums) {
    vec rows[TILE_VECS];
    UNROLLED (v, vecs) rows[v] = v_in_register(v_load(a + v * VEC));
    UNROLLED (j, columns) {
        UNROLLED (part, PARTS) {
            vec term = v_splat(((const real *)(b + j * ldb))[part]);
            UNROLLED (v, vecs) sums[j][part][v] = v_fma(rows[v], term, sums[j][part][v]);
        }
    }
}

/* A burst of prefetches would stall the loop, so they come a few at a time: in each run of terms, a
 * column of this tile of C, and a piece of the column of B that starts at `later_b`. */
INLINE void multiply_tile(int vecs, int columns, const block_product *p, const scalar *a,
                          const scalar *b, const scalar *later_b, scalar *c, int64_t last) {
    enum { RUN = 32 };
    int64_t a_step = p->a_step;
    int64_t ldb = p->ldb;
    int64_t ldc = p->ldc;
    tile_sums sums;
    UNROLLED (j, columns) {
        UNROLLED (part, PARTS)
            UNROLLED (v, vecs) sums[j][part][v] = v_zero();
    }
    const scalar *end = b + p->depth;
    int64_t run = 0;
    do {
        const scalar *pause = end;
        if (worth_prefetching(p)) {
            const scalar *column = c + min(run, columns - 1) * ldc;
            UNROLLED (line, (vecs * VEC + LINE - 1) / LINE)
                __builtin_prefetch(column + line * LINE, 1);
            __builtin_prefetch(column + vecs * VEC - 1, 1);
            UNROLLED (line, RUN / LINE + 1)
                __builtin_prefetch(later_b + run * RUN + line * LINE, 0, 2);
            pause = b + min(end - b, RUN);
            run++;
        }
#pragma GCC unroll 2
        do {
            add_term(vecs, columns, a, b, ldb, sums);
            a += a_step;
        } while (++b < pause);
    } while (b < end);
    update u = update_with(p->alpha, p->beta);
    /* The usual cases get copies without branches. */
    if (vecs == TILE_VECS && last == VEC && u.reads && !u.scales)
        store_tile(vecs, columns, (update){u.alpha, u.beta, true, false}, sums, c, ldc, VEC);
    else if (vecs == TILE_VECS && last == VEC && u.reads)
        store_tile(vecs, columns, (update){u.alpha, u.beta, true, true}, sums, c, ldc, VEC);
    else
        store_tile(vecs, columns, u, sums, c, ldc, last);
}

INLINE void multiply_strips(int columns, const block_product *p, const scalar *b, scalar *c) {
    const scalar *a = p->a;
    int64_t rows = p->rows;
    const scalar *later_b = b + columns * p->ldb;
    for (int ahead = 1; rows > TILE_ROWS - VEC;
         rows -= TILE_ROWS, a += p->a_strip_step, c += TILE_ROWS) {
        multiply_tile(TILE_VECS, columns, p, a, b, later_b, c, min(rows - (TILE_ROWS - VEC), VEC));
        if (ahead++ < TILE_COLUMNS) later_b += p->ldb;
    }
    int64_t vecs = divide_up(rows, VEC);
    WITH_CONSTANT(vecs, TILE_VECS - 1, multiply_tile, columns, p, a, b, later_b, c,
                  rows - (vecs - 1) * VEC);
}

void PER_ISA(multiply_block)(const block_product *p) {
    for (int64_t j = 0, width = 0; j < p->columns; j += width) {
        width = next_tile_width(p->columns - j, TILE_COLUMNS);
        WITH_CONSTANT(width, TILE_COLUMNS, multiply_strips, p, p->b + j * p->ldb,
                      p->c + j * p->ldc);
    }
}
