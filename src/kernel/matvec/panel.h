/* A panel is a few adjacent columns. It goes down its rows a line at a time, adding its columns
 * into the sums, dotting them with x, or both from one load. Its multipliers x[j] and its dot
 * products stay in registers, so each line of the sums and of x is loaded once for all its columns.
 *
 * This is a panel of four columns in a band, with lines of four rows:
 *
 *     . . . .
 *     a . . .    TOP: each column starts a row below the one before. In a lower triangle,
 *     a a . .         these first elements are the DIAGONAL.
 *     a a a .
 *     -------
 *     a a a a
 *     a a a a    WHOLE: no masks
 *     a a a a
 *     a a a a
 *     -------
 *     a a a a
 *     . a a a    BOTTOM: each column ends a row below the one before. In an upper triangle,
 *     . . a a            these last elements are the DIAGONAL.
 *     . . . a
 *
 * A line may also pass the ENDS of the matrix, which are rows 0 and m. The sums are always loaded
 * and stored in whole lines. The width, the use and the edges are constants in every function here,
 * so each combination gets code of its own. */
#pragma once

#include "kernel/matvec/caches.h"
#include "kernel/matvec/product.h"

/* The set of edges that may cut a line. */
typedef unsigned edges;
enum { WHOLE = 0, TOP = 1, BOTTOM = 2, DIAGONAL = 4, ENDS = 8 };
enum { ANY_EDGE = TOP | BOTTOM | DIAGONAL | ENDS };

/* The columns whose multipliers, or whose dot products, stay in registers. */
enum { COLUMNS_IN_REGISTERS = VEC_REGISTERS == 32 && LINE_VECS == 1 ? 8 : 4 };

/* The widest panel of a band or triangle. A complex one that both adds and dots needs more
 * registers. None is wider than a line, so that its diagonal fits in one. */
INLINE int full_width(use uses) {
    int columns = uses == ADD_AND_DOT ? COLUMNS_IN_REGISTERS / PARTS : COLUMNS_IN_REGISTERS;
    return (int)min(columns, LINE);
}

/* What all the panels of a call share. */
typedef struct {
    factor add_signs, dot_signs;
    /* The lanes in which the diagonal counts, as it is loaded and with its parts swapped. They are
     * all lanes unless A is Hermitian, whose diagonal has real parts alone. */
    mask straight_diagonal, swapped_diagonal;
    int curve; /* a.curve, as a constant where speed matters */
    matrix a;  /* a copy that no store can alias */
    int64_t m;
    const scalar *x;
    scalar *sums, *dots;
} panel_pass;

typedef struct {
    int64_t j;        /* the first column */
    int64_t i;        /* the first row of the next line */
    const scalar *at; /* A(i, j) */
    int64_t step;     /* from the first column to the second */
    factor x[WIDEST_PANEL];
    vec dot[WIDEST_PANEL][LINE_VECS];
} panel;

INLINE panel_pass pass_over(use uses, int curve, const matrix *a, int64_t m, const scalar *x,
                            scalar *sums, scalar *dots) {
    assert(curve == a->curve && !a->by_diagonals);
    bool hermitian = a->structure == HERMITIAN;
    return (panel_pass){
        .add_signs = signs_for(a->conjugated),
        .dot_signs = dot_signs_for(uses, a),
        .straight_diagonal = v_mask(hermitian ? LANES_OF_REAL_PARTS : LANES_OF_BOTH),
        .swapped_diagonal = v_mask(hermitian ? LANES_OF_IMAGINARY_PARTS : LANES_OF_BOTH),
        .curve = curve,
        .a = *a,
        .m = m,
        .x = x,
        .sums = sums,
        .dots = dots,
    };
}

/* Starts a panel at column j, in the line that begins with row i. */
INLINE void start_panel(use uses, int width, const panel_pass *p, panel *q, int64_t i, int64_t j) {
    q->j = j;
    q->i = i;
    q->at = p->a.base + i + j * p->a.step + p->curve * (j * (j - 1) >> 1);
    q->step = p->a.step + p->curve * j;
    UNROLLED (c, width) {
        if (uses & ADD) q->x[c] = factor_all(p->x + j + c, p->add_signs);
        UNROLLED (v, LINE_VECS) q->dot[c][v] = v_zero();
    }
}

/* Where the edges are, counted in rows from the first of a line. */
typedef struct {
    int64_t top, bottom; /* the panel's first column holds the rows from `top` up to `bottom` */
    int64_t first, end;  /* the matrix has those from `first` up to `end` */
} line_limits;

/* A mask can only be asked for near its vector. So where the edges may be far away, they are
 * brought to just outside the line, for every column of the panel. */
INLINE line_limits limits_of_line(int width, edges cut, const panel_pass *p, const panel *q) {
    line_limits l = {.top = q->j - p->a.above - q->i,
                     .bottom = q->j + p->a.below + 1 - q->i,
                     .first = -q->i,
                     .end = p->m - q->i};
    if (!(cut & ENDS)) return l;
    return (line_limits){.top = clamp(l.top, -width, LINE),
                         .bottom = clamp(l.bottom, -width, LINE + 1),
                         .first = max(l.first, 0),
                         .end = min(l.end, LINE)};
}

/* The lanes of a line's vector v that lie between the ends of the matrix. */
INLINE mask lanes_in_matrix(const line_limits *l, int v) {
    return v_lanes_from(l->first * PARTS - v * LANES) & v_lanes_before(l->end * PARTS - v * LANES);
}

/* The lanes of vector v that column c holds, less `trim` lanes at the diagonal. */
INLINE mask lanes_held(edges cut, bool lower, const line_limits *l, int c, int v, int trim) {
    int64_t shift = c * PARTS - v * LANES;
    int64_t top = l->top * PARTS + shift + (lower ? trim : 0);
    int64_t bottom = l->bottom * PARTS + shift - (lower ? 0 : trim);
    if (cut == ENDS) return lanes_in_matrix(l, v);
    if (cut != ANY_EDGE) return cut & TOP ? v_lanes_from(top) : v_lanes_before(bottom);
    return v_lanes_from(top) & v_lanes_before(bottom) & lanes_in_matrix(l, v);
}

/* Takes vector v of column c into `sum`, and into the column's dot product with x. */
INLINE void take_whole_vector(use uses, panel *q, int c, int v, const scalar *from, factor x,
                              vec *sum) {
    vec a = v_load(from);
    bool is_used_twice = uses == ADD_AND_DOT || IS_COMPLEX;
    if (is_used_twice) a = v_in_register(a);
    if (uses & ADD) *sum = multiply_add(a, q->x[c], *sum);
    if (uses & DOT) q->dot[c][v] = multiply_add(a, x, q->dot[c][v]);
}

/* The same at an edge. A symmetric matrix's diagonal has no mirror image, so it counts in the sums
 * and not in the dot products. */
INLINE void take_cut_vector(use uses, edges cut, const panel_pass *p, const line_limits *l,
                            panel *q, int c, int v, const scalar *from, factor x, vec *sum) {
    bool lower = cut == ANY_EDGE ? p->a.lower : (cut & TOP) != 0;
    bool meets_diagonal = uses == ADD_AND_DOT && (cut & DIAGONAL);
    mask held = lanes_held(cut, lower, l, c, v, 0);
    mask dotted = meets_diagonal ? lanes_held(cut, lower, l, c, v, PARTS) : held;
    mask straight = held;
    mask swapped = held;
    if (IS_COMPLEX && meets_diagonal) {
        straight = dotted | (held & p->straight_diagonal);
        swapped = dotted | (held & p->swapped_diagonal);
    }
    vec a = v_load_masked(from, straight);
    if (uses & ADD) *sum = multiply_add_parts(a, q->x[c], *sum, straight, swapped);
    if (uses & DOT) q->dot[c][v] = multiply_add_masked(a, x, q->dot[c][v], dotted);
}

/* The same row in each column of a panel. Only every fourth column gets a pointer of its own, and
 * the step reaches the others from there, which saves registers. */
INLINE void find_columns(int width, const scalar *first, int64_t step, int curve,
                         const scalar **column) {
    UNROLLED (c, width) {
        int beyond = c % 4;
        column[c] = beyond > 0 ? column[c - beyond] + beyond * step : in_register(first + c * step);
    }
    UNROLLED (c, width) column[c] += curve * (c * (c - 1) / 2);
}

typedef enum { INTO_L1, INTO_L2 } prefetch_level;

/* Prefetches one cache line of each column. */
INLINE void prefetch_columns(int width, const scalar *first, int64_t step, int curve,
                             prefetch_level level) {
    const scalar *column[WIDEST_PANEL];
    find_columns(width, first, step, curve, column);
    UNROLLED (c, width) {
        if (level == INTO_L1)
            __builtin_prefetch(column[c]);
        else
            __builtin_prefetch(column[c], 0, 2);
    }
}

/* The elements of x that any of the columns meets in vector v. At the top, the first column meets
 * most of them, and at the bottom the last one does. */
INLINE vec load_x(int width, edges cut, const line_limits *l, int v, const scalar *x) {
    if (cut == WHOLE) return v_load(x);
    if (cut & ENDS) return v_load_masked(x, lanes_in_matrix(l, v));
    int longest = cut & TOP ? 0 : width - 1;
    return v_load_masked(x, lanes_held(cut, true, l, longest, v, 0));
}

/* Does a panel's next line, and moves on. */
INLINE void multiply_line(use uses, int width, edges cut, const panel_pass *p, panel *q) {
    line_limits l = limits_of_line(width, cut, p, q);
    const scalar *column[WIDEST_PANEL];
    find_columns(width, q->at, q->step, p->curve, column);
    UNROLLED (v, LINE_VECS) {
        /* Of several vectors, some may lie wholly above or below the panel. */
        if (LINE_VECS > 1 && (cut & TOP) && l.top >= (v + 1) * VEC) continue;
        if (LINE_VECS > 1 && (cut & BOTTOM) && l.bottom + width - 1 <= v * VEC) continue;

        int64_t row = q->i + v * VEC;
        vec sum = uses & ADD ? v_load(p->sums + row) : v_zero();
        vec rows_of_x = uses & DOT ? load_x(width, cut, &l, v, p->x + row) : v_zero();
        factor x = factor_each(rows_of_x, p->dot_signs);
        UNROLLED (c, width) {
            if (cut == WHOLE)
                take_whole_vector(uses, q, c, v, column[c] + v * VEC, x, &sum);
            else
                take_cut_vector(uses, cut, p, &l, q, c, v, column[c] + v * VEC, x, &sum);
        }
        if (uses & ADD) v_store(p->sums + row, sum);
    }
    q->i += LINE;
    q->at = column[0] + LINE;
}

/* The least power of two that holds a panel's width. */
INLINE int padded_width(int width) {
    if (width > 4) return 8;
    return width > 2 ? 4 : width;
}

/* The dot products from column `first` on, as many as a vector holds. */
INLINE vec folded_dots(int width, const panel *q, int first) {
    int count = (int)min(padded_width(width), VEC);
    vec folded[WIDEST_PANEL];
    UNROLLED (c, count) folded[c] = first + c < width ? fold_line(q->dot[first + c]) : v_zero();
    return v_fold(folded, count);
}

/* For a width that is a power of two. */
INLINE void store_dots(int width, const panel_pass *p, const panel *q) {
    UNROLLED (c, width)
        if (c % VEC == 0)
            v_store_first(p->dots + q->j + c, folded_dots(width, q, c), min(width, VEC));
}

/* The rows are whole lines. Hiding the zero keeps the loop from becoming a call of memset. */
INLINE void clear_sums(scalar *sums, range rows) {
    assert(length_of(rows) % LINE == 0);
    for (int64_t i = rows.begin; i < rows.end; i += VEC) v_store(sums + i, v_in_register(v_zero()));
}

/* The width of the next panel, with `left` columns to go. Narrower panels take the odd columns at
 * the triangle's long side, which keeps the others in step with the lines. In a lower triangle that
 * side comes first, so the width there is at most the lowest bit of `left`. */
INLINE int next_width(use uses, bool lower, int64_t left) {
    int64_t most = lower ? left & -left : left;
    if (__builtin_expect(most >= full_width(uses), true)) return full_width(uses);
    if (most >= 4) return 4;
    return most >= 2 ? 2 : 1;
}

/* call(width, ...), with a width that next_width gave as a constant. */
#define WITH_WIDTH(width, uses, call, ...)                                                         \
    (CASE_OF(8, width, full_width(uses), call, __VA_ARGS__),                                       \
     CASE_OF(4, width, full_width(uses), call, __VA_ARGS__),                                       \
     CASE_OF(2, width, full_width(uses), call, __VA_ARGS__),                                       \
     CASE_OF(1, width, full_width(uses), call, __VA_ARGS__))
