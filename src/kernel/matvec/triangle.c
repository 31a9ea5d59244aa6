/* Level 2 by panels of columns, for a whole triangle whose lines meet its straight side. Each panel
 * then has just one cut line, and needs next to no setting up. */
#include "kernel/matvec/columns.h"
#include "kernel/matvec/finish.h"

#define OUT_OF_LINE static __attribute__((noinline))

INLINE void multiply_panel(use uses, int width, bool lower, const pass *p, int64_t j) {
    panel q;
    start_panel(uses, width, p, &q, lower ? j - ((j - p->n) & (LINE - 1)) : 0, j);
    if (lower) multiply_line(uses, width, TOP, p, &q);
    while (q.i < (lower ? p->n : j & -LINE)) multiply_line(uses, width, WHOLE, p, &q);
    if (!lower) multiply_line(uses, width, BOTTOM, p, &q);
    if (uses & DOT) store_dots(width, p, &q);
}

INLINE void multiply_panels(use uses, bool lower, const pass *p, range columns) {
    for (int64_t j = columns.begin; j < columns.end;) {
        int width = next_width(uses, lower, columns.end - j);
        UNROLLED (halving, WIDTHS)
            if (WIDEST >> halving <= full_width(uses) && width == WIDEST >> halving)
                multiply_panel(uses, WIDEST >> halving, lower, p, j);
        j += width;
    }
}

INLINE bool is_plain_triangle(const matrix *a, int64_t n) {
    int64_t straight_side = a->lower ? n : 0;
    return max(a->below, a->above) == n - 1 && line_start(a, n, straight_side) == straight_side;
}

INLINE void multiply_some(use uses, const matrix *a, int64_t n, const scalar *x, range columns,
                          scalar *sums, scalar *dots) {
    pass p = pass_over(uses, a, n, x, sums, dots);
    if (uses & ADD) clear_sums(sums, summed_lines(a, n, columns.begin, columns.end));
    if (a->lower)
        multiply_panels(uses, true, &p, columns);
    else
        multiply_panels(uses, false, &p, columns);
}

void PER_ISA(multiply_columns)(const matrix *a, int64_t n, const scalar *x, int64_t begin,
                               int64_t end, scalar *sums, scalar *dots) {
    if (!is_plain_triangle(a, n) || bytes_held(a, n) > FAR_TRIANGLE)
        PER_ISA(multiply_any_columns)(a, n, x, begin, end, sums, dots);
    else if (use_of(a) == ADD)
        multiply_some(ADD, a, n, x, (range){begin, end}, sums, dots);
    else if (use_of(a) == DOT)
        multiply_some(DOT, a, n, x, (range){begin, end}, sums, dots);
    else
        multiply_some(ADD_AND_DOT, a, n, x, (range){begin, end}, sums, dots);
}

INLINE void finish_product(use uses, const matvec *m, const scalar *sums, const scalar *dots) {
    if (uses == ADD_AND_DOT)
        finish(m->n, sums, dots, m->alpha, m->beta, m->y.first, m->z.first);
    else
        finish(m->n, uses == ADD ? sums : dots, m->a.unit ? m->x.first : NULL, NULL, NULL, NULL,
               m->z.first);
}

INLINE void multiply_all(use uses, bool lower, const matvec *m) {
    _Alignas(64) scalar lines[SMALL_ORDER];
    _Alignas(64) scalar dots[SMALL_ORDER];
    int64_t n = m->n;
    if (n <= 0) __builtin_unreachable();
    int64_t spare_rows = -n & (LINE - 1);
    pass p = pass_over(uses, &m->a, n, m->x.first, lower ? lines + spare_rows : lines, dots);
    if (uses & ADD) clear_sums(lines, (range){0, n + spare_rows});
    multiply_panels(uses, lower, &p, (range){0, n});
    finish_product(uses, m, p.sums, dots);
}

/* Within one line, the sums never leave their registers. */
INLINE void add_within_line(bool lower, const matvec *m) {
    const matrix *a = &m->a;
    int64_t n = m->n;
    factor signs = signs_for(a->conjugated);
    vec sums[LINE_VECS];
    UNROLLED (v, LINE_VECS) sums[v] = v_zero();
    for (int64_t j = 0; j < n; j++) {
        factor x = factor_all(m->x.first + j, signs);
        UNROLLED (v, LINE_VECS) {
            if (v > 0 && v * VEC >= n) break;
            mask held = v_lanes_before((lower ? n : j + 1 + a->below) * PARTS - v * LANES);
            if (lower) held &= v_lanes_from((j - a->above) * PARTS - v * LANES);
            vec column = v_load_masked(a->base + j * a->step + v * VEC, held);
            sums[v] = multiply_add_masked(column, x, sums[v], held);
        }
    }
    UNROLLED (v, LINE_VECS) {
        if (v > 0 && v * VEC >= n) break;
        int64_t count = min(n - v * VEC, VEC);
        if (a->unit) sums[v] += v_load_first(m->x.first + v * VEC, count);
        store_in_pieces(m->z.first + v * VEC, v_settle_zero(sums[v]), count);
    }
}

/* Apart, each of these saves only the registers that it needs. */
OUT_OF_LINE void add_lower_line(const matvec *p) { add_within_line(true, p); }
OUT_OF_LINE void add_upper_line(const matvec *p) { add_within_line(false, p); }
OUT_OF_LINE void add_lower(const matvec *p) { multiply_all(ADD, true, p); }
OUT_OF_LINE void add_upper(const matvec *p) { multiply_all(ADD, false, p); }
OUT_OF_LINE void dot_lower(const matvec *p) { multiply_all(DOT, true, p); }
OUT_OF_LINE void dot_upper(const matvec *p) { multiply_all(DOT, false, p); }
OUT_OF_LINE void add_and_dot_lower(const matvec *p) { multiply_all(ADD_AND_DOT, true, p); }
OUT_OF_LINE void add_and_dot_upper(const matvec *p) { multiply_all(ADD_AND_DOT, false, p); }

OUT_OF_LINE void multiply_any(const matvec *p) {
    _Alignas(64) scalar lines[SMALL_ORDER + 2 * LINE];
    _Alignas(64) scalar dots[SMALL_ORDER];
    scalar *sums = lines - line_start(&p->a, p->n, 0);
    PER_ISA(multiply_any_columns)(&p->a, p->n, p->x.first, 0, p->n, sums, dots);
    finish_product(use_of(&p->a), p, sums, dots);
}

void PER_ISA(multiply_small)(const matvec *p) {
    const matrix *a = &p->a;
    if (!is_plain_triangle(a, p->n))
        multiply_any(p);
    else if (use_of(a) == ADD && p->n <= LINE)
        (a->lower ? add_lower_line : add_upper_line)(p);
    else if (use_of(a) == ADD)
        (a->lower ? add_lower : add_upper)(p);
    else if (use_of(a) == DOT)
        (a->lower ? dot_lower : dot_upper)(p);
    else
        (a->lower ? add_and_dot_lower : add_and_dot_upper)(p);
}
