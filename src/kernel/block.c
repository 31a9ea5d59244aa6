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

/* The last vector of each column has `last` rows. */
INLINE void store_tile(int vecs, int columns, const update *u, tile_sums sums, scalar *c,
                       int64_t ldc, int64_t last) {
    UNROLLED (j, columns) {
        UNROLLED (v, vecs) {
            scalar *to = c + j * ldc + v * VEC;
            int64_t count = v == vecs - 1 ? last : VEC;
            vec sum = sum_of(sums, j, v);
            v_store_first(to, u ? updated(u, sum, to, count) : sum, count);
        }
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
    if (!p->alpha) {
        store_tile(vecs, columns, NULL, sums, c, ldc, last);
        return;
    }
    update u = update_with(p->alpha, p->beta);
    store_tile(vecs, columns, &u, sums, c, ldc, last);
}

INLINE void multiply_strips(int columns, const block_product *p, const scalar *b, scalar *c) {
    const scalar *a = p->a;
    int64_t rows = p->rows;
    for (; rows > TILE_ROWS - VEC; rows -= TILE_ROWS, a += p->a_strip_step, c += TILE_ROWS)
        multiply_tile(TILE_VECS, columns, p, a, b, c, min(rows - (TILE_ROWS - VEC), VEC));
    UNROLLED (full, TILE_VECS - 1) {
        int64_t last = rows - full * VEC;
        if (last > 0 && last <= VEC) multiply_tile(full + 1, columns, p, a, b, c, last);
    }
}

void PER_ISA(multiply_block)(const block_product *p) {
    for (int64_t j = 0, width = 0; j < p->columns; j += width) {
        /* Two middling tiles at the end are faster than a whole one and a sliver. */
        int64_t left = p->columns - j;
        width = left <= TILE_COLUMNS ? left : min((left + 1) / 2, TILE_COLUMNS);
        UNROLLED (narrower, TILE_COLUMNS) {
            int columns = TILE_COLUMNS - narrower;
            if (width == columns) multiply_strips(columns, p, p->b + j * p->ldb, p->c + j * p->ldc);
        }
    }
}
