/* Level 2 by panels of columns. A panel goes down its rows a line at a time, adding its columns
 * into the sums, dotting them with x, or both from one load. */
#include "kernel/finish.h"

typedef enum { ADD = 1, DOT = 2, ADD_AND_DOT = 3 } use;

enum {
    LINE_VECS = LINE / VEC,
    /* The widest panel whose dot products and multipliers stay in registers. */
    PANEL = VEC_REGISTERS == 32 && LINE_VECS == 1 ? 8 / PARTS : 4 / PARTS,
    WIDEST = 8,
};

/* What all the panels of a call share. */
typedef struct {
    const matrix *a;
    int64_t n, first_line;
    const scalar *x;
    scalar *sums, *dots;
    factor add_signs, dot_signs;
} pass;

typedef struct {
    int64_t j, step;
    const scalar *column; /* where row 0 of column j would be */
    factor x[WIDEST];
    vec dot[WIDEST][LINE_VECS];
} panel;

/* The line at row i, when every column holds all of it. */
INLINE void whole_line(use uses, int width, const pass *p, panel *q, int64_t i) {
    UNROLLED (v, LINE_VECS) {
        int64_t row = i + v * VEC;
        vec sum = uses & ADD ? v_load(p->sums + row) : v_zero();
        factor x = factor_each(uses & DOT ? v_load(p->x + row) : v_zero(), p->dot_signs);
        UNROLLED (c, width) {
            vec a = v_load(q->column + c * q->step + row);
            if (uses == ADD_AND_DOT || IS_COMPLEX) a = v_in_register(a);
            if (uses & ADD) sum = multiply_add(a, q->x[c], sum);
            if (uses & DOT) q->dot[c][v] = multiply_add(a, x, q->dot[c][v]);
        }
        if (uses & ADD) v_store(p->sums + row, sum);
    }
}

/* Any other line. Each column's mask is its neighbour's shifted by one row, so one word with
 * `width` spare rows in front describes them all. */
INLINE void edge_line(use uses, int width, const pass *p, panel *q, int64_t i) {
    int64_t diagonal_at = q->j - i + width;
    uint64_t held =
        scalar_bits(diagonal_at - p->a->above, diagonal_at + p->a->below + 1, LINE + width);
    uint64_t diagonal = scalar_bits(diagonal_at, diagonal_at + 1, LINE + width);
    uint64_t in_matrix = scalar_bits(-i, p->n - i, LINE);
    bool hermitian = IS_COMPLEX && uses == ADD_AND_DOT;
    uint64_t straight = hermitian ? held & ~(diagonal & 0xAAAAAAAAAAAAAAAA) : held;
    uint64_t swapped = hermitian ? held & ~(diagonal & 0x5555555555555555) : held;
    uint64_t dotted = uses == ADD_AND_DOT ? held & ~diagonal : held;

    UNROLLED (v, LINE_VECS) {
        int64_t row = i + v * VEC;
        uint32_t rows = in_matrix >> v * LANES;
        if (LINE_VECS > 1 && (rows & ((1U << LANES) - 1)) == 0) continue;
        vec sum = uses & ADD ? v_load(p->sums + row) : v_zero();
        factor x = factor_each(uses & DOT ? v_load_masked(p->x + row, v_mask(rows)) : v_zero(),
                               p->dot_signs);
        UNROLLED (c, width) {
            int shift = (width - c) * PARTS + v * LANES;
            mask loaded = v_mask(straight >> shift & rows);
            vec a = v_load_masked(q->column + c * q->step + row, loaded);
            if (uses & ADD)
                sum = multiply_add_parts(a, q->x[c], sum, loaded, v_mask(swapped >> shift & rows));
            if (uses & DOT)
                q->dot[c][v] =
                    multiply_add_masked(a, x, q->dot[c][v], v_mask(dotted >> shift & rows));
        }
        if (uses & ADD) v_store(p->sums + row, sum);
    }
}

INLINE void store_dots(int width, panel *q, scalar *dots) {
    vec folded[WIDEST];
    UNROLLED (c, width) {
        UNROLLED (round, 2) {
            int half = LINE_VECS / 2 >> round;
            UNROLLED (v, LINE_VECS / 2)
                if (v < half) q->dot[c][v] += q->dot[c][v + half];
        }
        folded[c] = q->dot[c][0];
    }
    int count = width < VEC ? width : VEC;
    UNROLLED (c, width)
        if (c % VEC == 0) v_store_first(dots + c, v_fold(folded + c, count), count);
}

INLINE void multiply_panel(use uses, int width, const pass *p, int64_t j) {
    const matrix *a = p->a;
    panel q;
    q.j = j;
    q.step = a->step;
    q.column = a->base + j * a->step;
    UNROLLED (c, width) {
        if (uses & ADD) q.x[c] = factor_all(p->x + j + c, p->add_signs);
        UNROLLED (v, LINE_VECS) q.dot[c][v] = v_zero();
    }

    int64_t top = max(j - a->above, 0);
    int64_t bottom = min(j + width + a->below, p->n);
    bool skips_diagonal = uses == ADD_AND_DOT;
    int64_t first_whole = max(j + width - 1 - a->above + (skips_diagonal && a->lower), 0);
    int64_t last_whole = min(j + 1 + a->below - (skips_diagonal && !a->lower), p->n) - LINE;
    for (int64_t i = top - ((top - p->first_line) & (LINE - 1)); i < bottom; i += LINE) {
        if (i >= first_whole)
            for (; i <= last_whole; i += LINE) whole_line(uses, width, p, &q, i);
        if (i < bottom) edge_line(uses, width, p, &q, i);
    }
    if (uses & DOT) store_dots(width, &q, p->dots + j);
}

INLINE void multiply_columns_for(use uses, const matrix *view, int64_t n, const scalar *x,
                                 int64_t begin, int64_t end, scalar *sums, scalar *dots) {
    const matrix a = *view; /* a copy that no store can alias */
    range lines = summed_lines(&a, n, begin, end);
    bool mirror_conjugated = a.conjugated != (uses == ADD_AND_DOT);
    pass p = {
        &a, n, lines.begin, x, sums, dots, signs_for(a.conjugated), signs_for(mirror_conjugated)};
    if (uses & ADD)
        for (int64_t i = lines.begin; i < lines.end; i += VEC)
            v_store(sums + i, v_in_register(v_zero()));

    /* Narrower panels take the odd columns at the triangle's long side, which keeps the others in
     * step with the lines. */
    for (int64_t j = begin; j < end;) {
        int64_t left = end - j;
        int64_t width = a.lower ? left & -left : left;
        if (width >= PANEL) {
            multiply_panel(uses, PANEL, &p, j);
            j += PANEL;
        } else if (PANEL > 4 && width >= 4) {
            multiply_panel(uses, 4, &p, j);
            j += 4;
        } else if (PANEL > 2 && width >= 2) {
            multiply_panel(uses, 2, &p, j);
            j += 2;
        } else {
            multiply_panel(uses, 1, &p, j);
            j += 1;
        }
    }
}

void PER_ISA(multiply_columns)(const matrix *a, int64_t n, const scalar *x, int64_t begin,
                               int64_t end, scalar *sums, scalar *dots) {
    if (!dots_columns(a))
        multiply_columns_for(ADD, a, n, x, begin, end, sums, dots);
    else if (!adds_columns(a))
        multiply_columns_for(DOT, a, n, x, begin, end, sums, dots);
    else
        multiply_columns_for(ADD_AND_DOT, a, n, x, begin, end, sums, dots);
}

void PER_ISA(multiply_small)(const matvec *p) {
    _Alignas(64) scalar lines[SMALL_ORDER + 2 * LINE];
    _Alignas(64) scalar dots[SMALL_ORDER];
    const matrix *a = &p->a;
    scalar *sums = lines - line_start(a, p->n, 0);
    PER_ISA(multiply_columns)(a, p->n, p->x.first, 0, p->n, sums, dots);
    const scalar *second = a->unit ? p->x.first : a->structure == TRIANGULAR ? NULL : dots;
    finish(p->n, adds_columns(a) ? sums : dots, second, p->alpha, p->beta, p->y.first, p->z.first);
}
