/* A panel of a few columns in level 2. It goes down its rows a line at a time, adding its columns
 * into the sums, dotting them with x, or both from one load. */
#pragma once

#include "kernel/matvec/product.h"

/* What cuts a line: the columns' slanted tops or bottoms, such as the DIAGONAL, or A's ENDS. */
enum { WHOLE = 0, TOP = 1, BOTTOM = 2, DIAGONAL = 4, ENDS = 8, ANY_EDGE = 15 };
typedef unsigned edges;

enum { WIDEST = 8 };

/* The widest panel whose dot products and multipliers stay in registers. */
INLINE int full_width(use uses) {
    int reals = VEC_REGISTERS == 32 && LINE_VECS == 1 ? WIDEST : WIDEST / 2;
    return (int)min(uses == ADD_AND_DOT ? reals / PARTS : reals, LINE);
}

/* What all the panels of a call share. */
typedef struct {
    factor add_signs, dot_signs;
    mask real_lanes, imaginary_lanes; /* every lane, unless A is Hermitian */
    int curve;                        /* a.curve, as a constant */
    matrix a;                         /* a copy that no store can alias */
    int64_t m;
    const scalar *x;
    scalar *sums, *dots;
} pass;

typedef struct {
    int64_t j, i;     /* the first column, and the first row of the next line */
    const scalar *at; /* that element */
    int64_t step;     /* from the first column to the second */
    factor x[WIDEST];
    vec dot[WIDEST][LINE_VECS];
} panel;

INLINE pass pass_over(use uses, int curve, const matrix *a, int64_t m, const scalar *x,
                      scalar *sums, scalar *dots) {
    bool hermitian = a->structure == HERMITIAN;
    return (pass){.add_signs = signs_for(a->conjugated),
                  .dot_signs = dot_signs_for(uses, a),
                  .real_lanes = v_mask(hermitian ? 0x5555 : 0xFFFF),
                  .imaginary_lanes = v_mask(hermitian ? 0xAAAA : 0xFFFF),
                  .curve = curve,
                  .a = *a,
                  .m = m,
                  .x = x,
                  .sums = sums,
                  .dots = dots};
}

INLINE void start_panel(use uses, int width, const pass *p, panel *q, int64_t i, int64_t j) {
    q->j = j;
    q->i = i;
    q->at = p->a.base + i + j * p->a.step + p->curve * (j * (j - 1) >> 1);
    q->step = p->a.step + p->curve * j;
    UNROLLED (c, width) {
        if (uses & ADD) q->x[c] = factor_all(p->x + j + c, p->add_signs);
        UNROLLED (v, LINE_VECS) q->dot[c][v] = v_zero();
    }
}

/* Where a line's edges are, in rows from its first: those of the panel's first column, and those
 * of the matrix. An edge that is far away is brought just out of reach. */
typedef struct {
    int64_t top, bottom, first, end;
} limits;

INLINE mask lanes_in_matrix(const limits *l, int v) {
    return v_lanes_from(l->first * PARTS - v * LANES) & v_lanes_before(l->end * PARTS - v * LANES);
}

/* The lanes of vector v that column c holds, less `trim` lanes at the diagonal. */
INLINE mask lanes_held(edges cut, bool lower, const limits *l, int c, int v, int trim) {
    int64_t shift = c * PARTS - v * LANES;
    int64_t top = l->top * PARTS + shift + (lower ? trim : 0);
    int64_t bottom = l->bottom * PARTS + shift - (lower ? 0 : trim);
    if (cut == ENDS) return lanes_in_matrix(l, v);
    if (cut != ANY_EDGE) return cut & TOP ? v_lanes_from(top) : v_lanes_before(bottom);
    return v_lanes_from(top) & v_lanes_before(bottom) & lanes_in_matrix(l, v);
}

INLINE void whole_vector(use uses, panel *q, int c, int v, const scalar *from, factor x, vec *sum) {
    vec a = v_load(from);
    if (uses == ADD_AND_DOT || IS_COMPLEX) a = v_in_register(a);
    if (uses & ADD) *sum = multiply_add(a, q->x[c], *sum);
    if (uses & DOT) q->dot[c][v] = multiply_add(a, x, q->dot[c][v]);
}

/* A symmetric matrix's diagonal counts in the sums alone, and a Hermitian one's real part alone. */
INLINE void edge_vector(use uses, edges cut, const pass *p, const limits *l, panel *q, int c, int v,
                        const scalar *from, factor x, vec *sum) {
    bool lower = cut == ANY_EDGE ? p->a.lower : cut & TOP;
    bool meets_diagonal = uses == ADD_AND_DOT && cut & DIAGONAL;
    mask held = lanes_held(cut, lower, l, c, v, 0);
    mask dotted = meets_diagonal ? lanes_held(cut, lower, l, c, v, PARTS) : held;
    mask straight = IS_COMPLEX && meets_diagonal ? dotted | (held & p->real_lanes) : held;
    mask swapped = IS_COMPLEX && meets_diagonal ? dotted | (held & p->imaginary_lanes) : held;
    vec a = v_load_masked(from, straight);
    if (uses & ADD) *sum = multiply_add_parts(a, q->x[c], *sum, straight, swapped);
    if (uses & DOT) q->dot[c][v] = multiply_add_masked(a, x, q->dot[c][v], dotted);
}

/* Two pointers and the step reach all the columns. */
INLINE void find_columns(int width, const scalar *first, int64_t step, int curve,
                         const scalar **column) {
    UNROLLED (c, width)
        column[c] = c % 4 ? column[c - c % 4] + c % 4 * step : in_register(first + c * step);
    UNROLLED (c, width) column[c] += curve * (c * (c - 1) / 2);
}

/* One line of each column, into the L1 cache or only into L2. */
INLINE void prefetch_columns(int width, const scalar *first, int64_t step, int curve, bool to_l1) {
    const scalar *line[WIDEST];
    find_columns(width, first, step, curve, line);
    UNROLLED (c, width) to_l1 ? __builtin_prefetch(line[c]) : __builtin_prefetch(line[c], 0, 2);
}

INLINE limits limits_of_line(int width, edges cut, const pass *p, const panel *q) {
    limits l = {q->j - p->a.above - q->i, q->j + p->a.below + 1 - q->i, -q->i, p->m - q->i};
    if (!(cut & ENDS)) return l;
    return (limits){clamp(l.top, -width, LINE), clamp(l.bottom, -width, LINE + 1), max(l.first, 0),
                    min(l.end, LINE)};
}

/* The rows of x that any of the columns meets. */
INLINE vec load_rows(int width, edges cut, const limits *l, int v, const scalar *x) {
    if (cut == WHOLE) return v_load(x);
    if (cut & ENDS) return v_load_masked(x, lanes_in_matrix(l, v));
    return v_load_masked(x, lanes_held(cut, true, l, cut & TOP ? 0 : width - 1, v, 0));
}

INLINE void multiply_line(use uses, int width, edges cut, const pass *p, panel *q) {
    limits l = limits_of_line(width, cut, p, q);
    const scalar *column[WIDEST];
    find_columns(width, q->at, q->step, p->curve, column);
    UNROLLED (v, LINE_VECS) {
        if (LINE_VECS > 1 && cut & TOP && l.top >= (v + 1) * VEC) continue;
        if (LINE_VECS > 1 && cut & BOTTOM && l.bottom + width - 1 <= v * VEC) continue;
        int64_t row = q->i + v * VEC;
        vec sum = uses & ADD ? v_load(p->sums + row) : v_zero();
        vec rows = uses & DOT ? load_rows(width, cut, &l, v, p->x + row) : v_zero();
        factor x = factor_each(rows, p->dot_signs);
        UNROLLED (c, width) {
            if (cut == WHOLE)
                whole_vector(uses, q, c, v, column[c] + v * VEC, x, &sum);
            else
                edge_vector(uses, cut, p, &l, q, c, v, column[c] + v * VEC, x, &sum);
        }
        if (uses & ADD) v_store(p->sums + row, sum);
    }
    q->i += LINE;
    q->at = column[0] + LINE;
}

/* The dot products from column `first` on, as many as a vector holds. */
INLINE vec folded_dots(int width, const panel *q, int first) {
    int count = (int)min(width > 4 ? 8 : width > 2 ? 4 : width, VEC);
    vec folded[WIDEST];
    UNROLLED (c, count) folded[c] = first + c < width ? fold_line(q->dot[first + c]) : v_zero();
    return v_fold(folded, count);
}

INLINE void store_dots(int width, const pass *p, const panel *q) {
    UNROLLED (c, width)
        if (c % VEC == 0)
            v_store_first(p->dots + q->j + c, folded_dots(width, q, c), min(width, VEC));
}

INLINE void clear_sums(scalar *sums, range rows) {
    for (int64_t i = rows.begin; i < rows.end; i += VEC) v_store(sums + i, v_in_register(v_zero()));
}

/* The widest panel that may come next, with `left` columns to go. Narrower panels take the odd
 * columns at the triangle's long side, which keeps the others in step with the lines. */
INLINE int next_width(use uses, bool lower, int64_t left) {
    int64_t most = lower ? left & -left : left;
    return __builtin_expect(most >= full_width(uses), true) ? full_width(uses)
           : most >= 4                                      ? 4
           : most >= 2                                      ? 2
                                                            : 1;
}

/* call(width, ...), with a width that next_width gave as a constant. */
#define WITH_WIDTH(width, uses, call, ...)                                                         \
    (CASE_OF(8, width, full_width(uses), call, __VA_ARGS__),                                       \
     CASE_OF(4, width, full_width(uses), call, __VA_ARGS__),                                       \
     CASE_OF(2, width, full_width(uses), call, __VA_ARGS__),                                       \
     CASE_OF(1, width, full_width(uses), call, __VA_ARGS__))
