/* Applying a narrow block to the columns of a plain C, with vectors down the columns. */
#include "kernel/qr/narrow.h"

enum {
    /* The columns of C in a pass. Their share of W fills 24 registers. */
    WIDTH = 3,
    /* With 16 registers, the dot products take half of the reflectors at a time. */
    DOTTED = VEC_REGISTERS == 32 ? NARROW : NARROW / 2,
    /* Each step is taken for this many columns before the next, which hides its latency. */
    BATCH = 4 * WIDTH,
};

/* A column of W, and room to fill its vectors. */
typedef scalar projection[LINE];

/* Columns whose lines of rows are `line_step` apart. */
typedef struct {
    const scalar *first;
    int64_t ld, line_step;
} columns;

/* ---- W = V^H C ---- */

typedef vec dot_sums[WIDTH][DOTTED][PARTS];

INLINE void add_rows(int width, const scalar *v, const scalar *c, int64_t ldc, bool cut, mask rows,
                     dot_sums sums) {
    vec parts[WIDTH][PARTS];
    UNROLLED (j, width) {
        vec own = cut ? v_load_masked(c + j * ldc, rows) : v_load(c + j * ldc);
        UNROLLED (part, PARTS) parts[j][part] = v_in_register(part_of_each(own, part));
    }
    UNROLLED (k, DOTTED) {
        vec reflector = v_in_register(v_load(v + k * LINE));
        UNROLLED (j, width)
            UNROLLED (part, PARTS)
                sums[j][k][part] = v_fma(reflector, parts[j][part], sums[j][k][part]);
    }
}

INLINE void dot_columns(int width, const narrow_block *b, columns c, projection *w) {
    int64_t whole = (int64_t)((uint64_t)b->order / LINE);
    int64_t rest = b->order - whole * LINE;
    for (int first = 0; first < NARROW; first += DOTTED) {
        vec lines[WIDTH][DOTTED][LINE_VECS];
        for (int v = 0; v < LINE_VECS; v++) {
            dot_sums sums;
            UNROLLED (j, width)
                UNROLLED (k, DOTTED)
                    UNROLLED (part, PARTS) sums[j][k][part] = v_zero();
            const scalar *tile = b->tiles + first * LINE + v * VEC;
            const scalar *rows = c.first + v * VEC;
            mask last = first_scalars(rest - v * VEC);
            for (int64_t left = whole; left > 0; left--) {
                add_rows(width, tile, rows, c.ld, false, last, sums);
                tile += TILE;
                rows += c.line_step;
            }
            if (rest > 0) add_rows(width, tile, rows, c.ld, true, last, sums);
            UNROLLED (j, width)
                UNROLLED (k, DOTTED)
                    lines[j][k][v] =
                        join_parts(sums[j][k][0], sums[j][k][PARTS - 1], signs_for(true));
        }
        UNROLLED (j, width) fold_lines(DOTTED, lines[j], w[j] + first);
    }
}

NOT_INLINE void project(const narrow_block *b, columns c, int64_t count, projection *w) {
    for (int64_t j = 0; j < count;) {
        int64_t width = next_panel_width(count - j, WIDTH);
        WITH_CONSTANT(width, WIDTH, dot_columns, b,
                      (columns){c.first + j * c.ld, c.ld, c.line_step}, w + j);
        j += width;
    }
}

/* ---- W = -op(T) W ---- */

INLINE void multiply_by_factor(const narrow_block *b, int64_t count, projection *w) {
    enum { VECS = (NARROW + VEC - 1) / VEC };
    for (int64_t j = 0; j < count; j++) {
        vec sums[VECS];
        UNROLLED (v, VECS) sums[v] = v_zero();
        UNROLLED (k, NARROW)
            UNROLLED (v, VECS)
                sums[v] = multiply_add(v_load(b->factor[k] + v * VEC), times(w[j] + k), sums[v]);
        UNROLLED (v, VECS) v_store(w[j] + v * VEC, -v_in_register(sums[v]));
    }
}

/* ---- C = C + V W ---- */

INLINE void update_rows(int width, const scalar *v, factor (*w)[NARROW], scalar *c, int64_t ldc,
                        int64_t count) {
    vec sums[WIDTH];
    UNROLLED (j, width) sums[j] = v_load_first(c + j * ldc, count);
    UNROLLED (k, NARROW) {
        vec reflector = v_in_register(v_load(v + k * LINE));
        UNROLLED (j, width) sums[j] = multiply_add(reflector, w[j][k], sums[j]);
    }
    UNROLLED (j, width) v_store_first(c + j * ldc, sums[j], count);
}

INLINE void update_columns(int width, const narrow_block *b, projection *w, scalar *c,
                           int64_t ldc) {
    factor by[WIDTH][NARROW];
    UNROLLED (j, width)
        UNROLLED (k, NARROW) by[j][k] = times(w[j] + k);
    int64_t order = b->order;
    int64_t i = 0;
    for (; i + VEC <= order; i += VEC)
        update_rows(width, b->tiles + place_of_row(i), by, c + i, ldc, VEC);
    if (i < order)
        update_rows(width, b->tiles + place_of_row(i), by, c + i, ldc, order & (VEC - 1));
}

NOT_INLINE void update_all(const narrow_block *b, int64_t count, projection *w, scalar *c,
                           int64_t ldc) {
    for (int64_t j = 0; j < count;) {
        int64_t width = next_panel_width(count - j, WIDTH);
        WITH_CONSTANT(width, WIDTH, update_columns, b, w + j, c + j * ldc, ldc);
        j += width;
    }
}

/* ---- The kernels ---- */

void PER_ISA(complete_head)(narrow_block *b) {
    for (int j = 0; j < b->count; j++) {
        UNROLLED (v, LINE_VECS) {
            scalar *head = b->tiles + j * LINE + v * VEC;
            vec unit = v_single(1, j - v * VEC);
            v_store(head, v_select(scalars_from(j + 1 - v * VEC), v_load(head), unit));
        }
    }
    UNROLLED (j, NARROW)
        UNROLLED (v, LINE_VECS) v_store(b->factor[j] + v * VEC, v_zero());
}

void PER_ISA(complete_narrow)(narrow_block *b, const scalar *tau, bool adjoint) {
    PER_ISA(complete_head)(b);
    int first = adjoint ? 0 : 1; /* The column at the other end has no products. */
    project(b, (columns){b->tiles + first * LINE, LINE, TILE}, b->count - 1, b->products + first);
    PER_ISA(find_factor)
    (&(factor_recurrence){.count = b->count,
                          .lower = adjoint,
                          .tau = tau,
                          .products = b->products[0],
                          .t = b->factor[0],
                          .ld_products = LINE,
                          .ldt = LINE});
}

void PER_ISA(reflect_narrow)(const narrow_block *b, const oriented *c) {
    if (c->transposed) {
        PER_ISA(reflect_across)(b, c);
        return;
    }
    _Alignas(CACHE_LINE_BYTES) projection w[BATCH] = {{0}};
    for (int64_t j = 0; j < c->columns; j += BATCH) {
        int64_t count = min(c->columns - j, BATCH);
        scalar *first = c->base + j * c->ld;
        project(b, (columns){first, c->ld, LINE}, count, w);
        multiply_by_factor(b, count, w);
        update_all(b, count, w, first, c->ld);
    }
}

void PER_ISA(project_narrow)(const narrow_block *b, const oriented *c, scalar *to, int64_t ld) {
    if (c->transposed) {
        PER_ISA(project_across)(b, c, to, ld);
        return;
    }
    _Alignas(CACHE_LINE_BYTES) projection w[BATCH] = {{0}};
    for (int64_t j = 0; j < c->columns; j += BATCH) {
        int64_t count = min(c->columns - j, BATCH);
        project(b, (columns){c->base + j * c->ld, c->ld, LINE}, count, w);
        for (int k = 0; k < b->count; k++)
            for (int64_t i = 0; i < count; i++) to[j + i + k * ld] = conjugate_if(true, w[i][k]);
    }
}
