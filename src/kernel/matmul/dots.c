/* Level 3 by dot products, for a matrix that is used transposed against a few columns: there is too
 * little work to pay for packing it.
 *
 *     4 columns of A      up to 4 of B
 *     |  |  |  |          |  |  |          Each pair of columns keeps a line of running sums, and a
 *     v  v  v  v          v  v  v          term goes to the sum at its place in its line. A
 * narrower |  |  |  |          |  |  |          register does one vector of every line in each
 * pass.
 *
 * At the end each pair's line is folded by halves. */
#include "kernel/matmul/registers.h"

enum {
    DOTTED_COLUMNS = 4, /* of A, at once */
    /* Against those, this many columns of B keep 16 of 32 registers summing, or 12 of 16. */
    WIDEST = (VEC_REGISTERS == 32 ? 4 : 3) / PARTS,
    /* A column is short, so what is prefetched is the same rows of a later one. */
    PREFETCH_COLUMNS = 4 * DOTTED_COLUMNS,
};

/* As in a register block, B's real and imaginary parts are summed apart. */
typedef vec lane_sums[WIDEST][DOTTED_COLUMNS][PARTS];

/* One vector of terms from k on, of which `count` exist. */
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
    int64_t in_whole_lines = p->depth & -LINE;
    for (; k < in_whole_lines; k += LINE)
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

/* Folds several dot products at a time, which shares their shuffles. v_fold takes a power of two.
 */
INLINE void fold_all(int dots, vec (*lanes)[LINE_VECS], scalar *results) {
    int lowest_bit = dots & -dots;
    int together = (int)min(lowest_bit, VEC);
    vec folded[WIDEST * DOTTED_COLUMNS];
    UNROLLED (d, dots) folded[d] = fold_line(lanes[d]);
    UNROLLED (d, dots)
        if (d % together == 0) v_store_first(results + d, v_fold(folded + d, together), together);
}

/* C from element (i, j) on, for the columns `a` of A and `width` columns of B. */
INLINE void multiply_panels(int width, const dot_product *p, const scalar *const *a, int64_t i,
                            int64_t j) {
    vec lanes[WIDEST * DOTTED_COLUMNS][LINE_VECS];
    UNROLLED (v, LINE_VECS) sum_lanes(width, v == 0, p, a, p->b + j * p->ldb, v * VEC, lanes, v);
    scalar results[WIDEST * DOTTED_COLUMNS] = {0};
    fold_all(width * DOTTED_COLUMNS, lanes, results);

    UNROLLED (column, width) {
        scalar *c = p->c + i + (j + column) * p->ldc;
        const scalar *own = results + column * DOTTED_COLUMNS;
        if (i + DOTTED_COLUMNS <= p->rows) {
            memcpy(c, own, DOTTED_COLUMNS * sizeof *c);
        } else {
            UNROLLED (row, DOTTED_COLUMNS - 1)
                if (i + row < p->rows) c[row] = own[row];
        }
    }
}

void PER_ISA(multiply_dots)(const dot_product *product) {
    assert(product->depth > 0 && product->depth <= DOT_DEPTH);
    const dot_product p = *product; /* No store can alias this copy. */
    for (int64_t i = 0; i < p.rows; i += DOTTED_COLUMNS) {
        /* Beyond the end of A, its last column is done again, and those sums are dropped. */
        const scalar *a[DOTTED_COLUMNS];
        UNROLLED (c, DOTTED_COLUMNS) a[c] = p.a + min(i + c, p.rows - 1) * p.lda;
        for (int64_t j = 0; j < p.columns;) {
            int64_t width = next_panel_width(p.columns - j, WIDEST);
            WITH_CONSTANT(width, WIDEST, multiply_panels, &p, a, i, j);
            j += width;
        }
    }
}
