/* The level-3 product of one block of terms, a register tile at a time. */
#include "kernel/arithmetic.h"
#include "kernel/tile_shape.h"

/* A complex column of B counts as two real ones: A times its real parts and A times its imaginary
 * parts are summed apart, so the inner loop is the same for every type and shuffles nothing. */
typedef vec tile_sums[TILE_COLUMNS][PARTS][TILE_VECS];

INLINE vec sum_of(tile_sums sums, int column, int v) {
    vec sum = sums[column][0][v];
    if (!IS_COMPLEX) return sum;
    return sum + flip_signs(v_swap_parts(sums[column][PARTS - 1][v]), real_signs(true));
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

INLINE void prefetch_tile(int rows, int columns, const scalar *c, int64_t ldc) {
    UNROLLED (j, columns) {
        UNROLLED (line, (rows + LINE - 1) / LINE) __builtin_prefetch(c + line * LINE, 1);
        __builtin_prefetch(c + rows - 1, 1);
        c = in_register(c + ldc);
    }
}

INLINE void multiply_tile(int vecs, int columns, const block_product *p, const scalar *a,
                          const scalar *b, scalar *c, int64_t last) {
    int64_t a_step = p->a_step;
    int64_t ldb = p->ldb;
    int64_t ldc = p->ldc;
    tile_sums sums;
    UNROLLED (j, columns) {
        UNROLLED (part, PARTS)
            UNROLLED (v, vecs) sums[j][part][v] = v_zero();
    }
    if (worth_prefetching(p)) prefetch_tile(vecs * VEC, columns, c, ldc);
#pragma GCC unroll 2
    for (const scalar *end = b + p->depth; b < end; b++, a += a_step) {
        vec rows[TILE_VECS];
        UNROLLED (v, vecs) rows[v] = v_in_register(v_load(a + v * VEC));
        UNROLLED (j, columns) {
            UNROLLED (part, PARTS) {
                vec term = v_splat(((const real *)(b + j * ldb))[part]);
                UNROLLED (v, vecs) sums[j][part][v] = v_fma(rows[v], term, sums[j][part][v]);
            }
        }
    }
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
    /* Each of the first tiles prefetches one of B's next columns. */
    int64_t ahead = worth_prefetching(p) ? 0 : TILE_COLUMNS;
    for (; rows > TILE_ROWS - VEC; rows -= TILE_ROWS, a += p->a_strip_step, c += TILE_ROWS) {
        if (ahead < TILE_COLUMNS) {
            for (int64_t k = 0; k < p->depth + LINE - 1; k += LINE)
                __builtin_prefetch(b + (columns + ahead) * p->ldb + k, 0, 2);
            ahead++;
        }
        multiply_tile(TILE_VECS, columns, p, a, b, c, min(rows - (TILE_ROWS - VEC), VEC));
    }
    UNROLLED (full, TILE_VECS - 1) {
        int64_t last = rows - full * VEC;
        if (last > 0 && last <= VEC) multiply_tile(full + 1, columns, p, a, b, c, last);
    }
}

void PER_ISA(multiply_block)(const block_product *p) {
    for (int64_t j = 0, width = 0; j < p->columns; j += width) {
        width = next_tile_width(p->columns - j, TILE_COLUMNS);
        UNROLLED (narrower, TILE_COLUMNS) {
            int columns = TILE_COLUMNS - narrower;
            if (width == columns) multiply_strips(columns, p, p->b + j * p->ldb, p->c + j * p->ldc);
        }
    }
}
