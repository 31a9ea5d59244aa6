/* Level 3 by dot products, for a matrix that is used transposed against a few columns: there is too
 * little work to pay for packing it. */
#include "kernel/matmul/tile.h"

enum {
    DOTTED_COLUMNS = 4, /* of A, at once */
    /* Against those, this many columns of B keep 16 of 32 registers summing, or 12 of 16. */
    WIDEST = (VEC_REGISTERS == 32 ? 4 : 3) / PARTS,
    PREFETCH_COLUMNS = 4 * DOTTED_COLUMNS,
};

/* As in a register tile, B's real and imaginary parts are summed apart. */
typedef vec lane_sums[WIDEST][DOTTED_COLUMNS][PARTS];

INLINE void add_terms(int width, bool fetches, const dot_product *p, const scalar *const *a,
                      const scalar *b, int64_t k, int64_t count, lane_sums sums) {
    vec terms[WIDEST][PARTS];
    UNROLLED (j, width) {
        vec x = v_load_first(b + j * p->ldb + k, count);
        terms[j][0] = v_in_register(IS_COMPLEX ? v_real_parts(x) : x);
        if (IS_COMPLEX) terms[j][PARTS - 1] = v_imaginary_parts(x);
    }
    const scalar *ahead = in_register(a[0] + PREFETCH_COLUMNS * p->lda + k);
    UNROLLED (c, DOTTED_COLUMNS) {
        if (fetches) __builtin_prefetch(ahead + c * p->lda, 0, 2);
        vec column = v_in_register(v_load_first(a[c] + k, count));
        UNROLLED (j, width)
            UNROLLED (part, PARTS)
                sums[j][c][part] = v_fma(column, terms[j][part], sums[j][c][part]);
    }
}

/* One vector of each line. A last line that is cut short is filled with zeros. */
INLINE void sum_lanes(int width, bool fetches, const dot_product *p, const scalar *const *a,
                      const scalar *b, int64_t first, vec (*lanes)[LINE_VECS], int v) {
    lane_sums sums;
    UNROLLED (j, width)
        UNROLLED (c, DOTTED_COLUMNS)
            UNROLLED (part, PARTS) sums[j][c][part] = v_zero();
    int64_t k = first;
    for (; k < (p->depth & -LINE); k += LINE)
        add_terms(width, fetches && p->far, p, a, b, k, VEC, sums);
    if (p->depth % LINE) add_terms(width, false, p, a, b, k, clamp(p->depth - k, 0, VEC), sums);
    factor signs = signs_for(p->conjugated);
    UNROLLED (j, width) {
        UNROLLED (c, DOTTED_COLUMNS) {
            const vec *sum = sums[j][c];
            lanes[j * DOTTED_COLUMNS + c][v] = join_parts(sum[0], sum[PARTS - 1], signs);
        }
    }
}

INLINE void multiply_tile(int width, const dot_product *p, const scalar *const *a, int64_t i,
                          int64_t j) {
    vec lanes[WIDEST * DOTTED_COLUMNS][LINE_VECS];
    UNROLLED (v, LINE_VECS) sum_lanes(width, v == 0, p, a, p->b + j * p->ldb, v * VEC, lanes, v);

    int dots = width * DOTTED_COLUMNS;
    int together = (int)min(dots & -dots, VEC);
    vec folded[WIDEST * DOTTED_COLUMNS];
    scalar results[WIDEST * DOTTED_COLUMNS] = {0};
    UNROLLED (d, dots) folded[d] = fold_line(lanes[d]);
    UNROLLED (d, dots)
        if (d % together == 0) v_store_first(results + d, v_fold(folded + d, together), together);
    UNROLLED (column, width) {
        scalar *c = p->c + i + (j + column) * p->ldc;
        const scalar *own = results + column * DOTTED_COLUMNS;
        if (i + DOTTED_COLUMNS <= p->rows)
            memcpy(c, own, DOTTED_COLUMNS * sizeof *c);
        else
            UNROLLED (row, DOTTED_COLUMNS - 1)
                if (i + row < p->rows) c[row] = own[row];
    }
}

void PER_ISA(multiply_dots)(const dot_product *block) {
    const dot_product p = *block; /* a copy that no store can alias */
    for (int64_t i = 0; i < p.rows; i += DOTTED_COLUMNS) {
        const scalar *a[DOTTED_COLUMNS];
        UNROLLED (c, DOTTED_COLUMNS) a[c] = p.a + min(i + c, p.rows - 1) * p.lda;
        for (int64_t j = 0, width = 0; j < p.columns; j += width) {
            width = next_tile_width(p.columns - j, WIDEST);
            WITH_CONSTANT(width, WIDEST, multiply_tile, &p, a, i, j);
        }
    }
}
