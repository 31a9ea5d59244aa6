/* Level 2 by panels of columns, for a whole triangle whose lines meet its straight side. Each panel
 * then has just one cut line, and needs next to no setting up. Any other goes to columns.c. */
#include "kernel/matvec/panel.h"

columns_kernel PER_ISA(multiply_any_columns);

/* Brings lines into L1 a little before their use. Past the end of the columns it goes on with the
 * next panel's first lines, which the hardware cannot foresee. */
INLINE void prefetch_ahead(int width, bool lower, const pass *p, const panel *q, int64_t end) {
    enum { AHEAD = 8 * LINE };
    const scalar *first = q->at + AHEAD;
    if (q->i + AHEAD >= end) first += width * q->step - (lower ? end - q->j : end);
    prefetch_columns(width, first, q->step, p->curve, true);
}

INLINE void multiply_panel(int width, use uses, bool lower, bool fetches, const pass *p,
                           int64_t j) {
    panel q;
    int64_t end = lower ? p->m : j & -LINE;
    start_panel(uses, width, p, &q, lower ? j - ((j - p->m) & (LINE - 1)) : 0, j);
    if (lower) multiply_line(uses, width, TOP | DIAGONAL, p, &q);
    while (q.i < end) {
        if (fetches && width == full_width(uses)) prefetch_ahead(width, lower, p, &q, end);
        multiply_line(uses, width, WHOLE, p, &q);
    }
    if (!lower) multiply_line(uses, width, BOTTOM | DIAGONAL, p, &q);
    if (uses & DOT) store_dots(width, p, &q);
}

INLINE void multiply_panels(use uses, bool lower, bool fetches, const pass *p, range columns) {
    for (int64_t j = columns.begin; j < columns.end;) {
        int width = next_width(uses, lower, columns.end - j);
        WITH_WIDTH(width, uses, multiply_panel, uses, lower, fetches, p, j);
        j += width;
    }
}

INLINE void multiply_some(use uses, bool packed, const matrix *a, int64_t n, const scalar *x,
                          range columns, scalar *sums, scalar *dots) {
    if (uses & ADD) clear_sums(sums, summed_lines(a, n, columns.begin, columns.end));
    bool fetches = n * n / 2 > (1 << 20) / SCALAR_BYTES; /* beyond the L2 cache */
    if (a->lower) {
        pass p = pass_over(uses, -packed, a, n, x, sums, dots);
        multiply_panels(uses, true, fetches, &p, columns);
    } else {
        pass p = pass_over(uses, packed, a, n, x, sums, dots);
        multiply_panels(uses, false, fetches, &p, columns);
    }
}

NOT_INLINE void multiply_packed_columns(const matrix *a, int64_t m, const scalar *x, int64_t begin,
                                        int64_t end, scalar *sums, scalar *dots) {
    WITH_USE(a, multiply_some, true, a, m, x, (range){begin, end}, sums, dots);
}

INLINE bool is_plain_triangle(const matrix *a, int64_t n) {
    int64_t straight_side = a->lower ? n : 0;
    return a->structure != GENERAL && !a->curve && max(a->below, a->above) == n - 1 &&
           line_start(a, n, straight_side) == straight_side;
}

void PER_ISA(multiply_columns)(const matrix *a, int64_t m, const scalar *x, int64_t begin,
                               int64_t end, scalar *sums, scalar *dots) {
    if (a->curve)
        multiply_packed_columns(a, m, x, begin, end, sums, dots);
    else if (!is_plain_triangle(a, m) || prefetches_columns(a, m))
        PER_ISA(multiply_any_columns)(a, m, x, begin, end, sums, dots);
    else
        WITH_USE(a, multiply_some, false, a, m, x, (range){begin, end}, sums, dots);
}

INLINE void finish_product(use uses, const matvec *m, const scalar *sums, const scalar *dots,
                           const scalar *alpha) {
    const scalar *second = uses == ADD_AND_DOT ? dots : m->a.unit ? m->x.first : NULL;
    finish(uses & ADD ? m->m : m->n, uses & ADD ? sums : dots, second, alpha, m->beta, m->y.first,
           m->z.first);
}

INLINE void multiply_all(use uses, bool lower, const matvec *m) {
    _Alignas(64) scalar lines[SMALL_ORDER], dots[SMALL_ORDER];
    int64_t n = m->n;
    if (n <= 0) __builtin_unreachable();
    int64_t spare_rows = -n & (LINE - 1);
    pass p = pass_over(uses, 0, &m->a, n, m->x.first, lower ? lines + spare_rows : lines, dots);
    if (uses & ADD) clear_sums(lines, (range){0, n + spare_rows});
    multiply_panels(uses, lower, false, &p, (range){0, n});
    finish_product(uses, m, p.sums, dots, uses == ADD_AND_DOT ? m->alpha : NULL);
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
NOT_INLINE void add_lower_line(const matvec *p) { add_within_line(true, p); }
NOT_INLINE void add_upper_line(const matvec *p) { add_within_line(false, p); }
NOT_INLINE void add_lower(const matvec *p) { multiply_all(ADD, true, p); }
NOT_INLINE void add_upper(const matvec *p) { multiply_all(ADD, false, p); }
NOT_INLINE void dot_lower(const matvec *p) { multiply_all(DOT, true, p); }
NOT_INLINE void dot_upper(const matvec *p) { multiply_all(DOT, false, p); }
NOT_INLINE void add_and_dot_lower(const matvec *p) { multiply_all(ADD_AND_DOT, true, p); }
NOT_INLINE void add_and_dot_upper(const matvec *p) { multiply_all(ADD_AND_DOT, false, p); }

NOT_INLINE void multiply_any(const matvec *p) {
    _Alignas(64) scalar lines[SMALL_ORDER + 2 * LINE], dots[SMALL_ORDER];
    scalar *sums = lines - line_start(&p->a, p->m, 0);
    (p->a.curve ? multiply_packed_columns : PER_ISA(multiply_any_columns))(&p->a, p->m, p->x.first,
                                                                           0, p->n, sums, dots);
    finish_product(use_of(&p->a), p, sums, dots, p->alpha);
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
