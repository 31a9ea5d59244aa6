/* A whole level-2 product on the stack. Most are triangles whose lines meet their straight side,
 * where a panel has just one cut line and needs next to no setting up. */
#include "kernel/finish.h"
#include "kernel/panel.h"

columns_kernel PER_ISA(multiply_columns);

#define OUT_OF_LINE static __attribute__((noinline))

INLINE void finish_product(use uses, const matvec *m, const scalar *sums, const scalar *dots) {
    if (uses == ADD_AND_DOT)
        finish(m->n, sums, dots, m->alpha, m->beta, m->y.first, m->z.first);
    else
        finish(m->n, uses == ADD ? sums : dots, m->a.unit ? m->x.first : NULL, NULL, NULL, NULL,
               m->z.first);
}

INLINE void multiply_panel(use uses, int width, bool lower, const pass *p, int64_t j) {
    panel q;
    start_panel(uses, width, p, &q, lower ? j - ((j - p->n) & (LINE - 1)) : 0, j);
    if (lower) multiply_line(uses, width, TOP, p, &q);
    while (q.i < (lower ? p->n : j & -LINE)) multiply_line(uses, width, WHOLE, p, &q);
    if (!lower) multiply_line(uses, width, BOTTOM, p, &q);
    if (uses & DOT) store_dots(width, p, &q);
}

INLINE void multiply_half(use uses, bool lower, const matvec *m) {
    _Alignas(64) scalar lines[SMALL_ORDER];
    _Alignas(64) scalar dots[SMALL_ORDER];
    int64_t n = m->n;
    int64_t spare_rows = -n & (LINE - 1);
    pass p = pass_over(uses, &m->a, n, m->x.first, lower ? lines + spare_rows : lines, dots);
    if (uses & ADD) clear_sums(lines, (range){0, n + spare_rows});
    int64_t j = 0;
    do {
        int width = next_width(lower, n - j);
        UNROLLED (halving, PANEL_WIDTHS)
            if (width == PANEL >> halving) multiply_panel(uses, PANEL >> halving, lower, &p, j);
        j += width;
    } while (j < n);
    finish_product(uses, m, p.sums, in_register(dots));
}

/* Apart, each of these saves only the registers that it needs. */
OUT_OF_LINE void add_lower(const matvec *p) { multiply_half(ADD, true, p); }
OUT_OF_LINE void add_upper(const matvec *p) { multiply_half(ADD, false, p); }
OUT_OF_LINE void dot_lower(const matvec *p) { multiply_half(DOT, true, p); }
OUT_OF_LINE void dot_upper(const matvec *p) { multiply_half(DOT, false, p); }
OUT_OF_LINE void add_and_dot_lower(const matvec *p) { multiply_half(ADD_AND_DOT, true, p); }
OUT_OF_LINE void add_and_dot_upper(const matvec *p) { multiply_half(ADD_AND_DOT, false, p); }

OUT_OF_LINE void multiply_any(const matvec *p) {
    _Alignas(64) scalar lines[SMALL_ORDER + 2 * LINE];
    _Alignas(64) scalar dots[SMALL_ORDER];
    const matrix *a = &p->a;
    scalar *sums = lines - line_start(a, p->n, 0);
    PER_ISA(multiply_columns)(a, p->n, p->x.first, 0, p->n, sums, dots);
    finish_product(adds_columns(a) * ADD | dots_columns(a) * DOT, p, sums, dots);
}

void PER_ISA(multiply_small)(const matvec *p) {
    const matrix *a = &p->a;
    int64_t straight_side = a->lower ? p->n : 0;
    if (max(a->below, a->above) < p->n - 1 || line_start(a, p->n, straight_side) != straight_side)
        multiply_any(p);
    else if (!dots_columns(a))
        (a->lower ? add_lower : add_upper)(p);
    else if (!adds_columns(a))
        (a->lower ? dot_lower : dot_upper)(p);
    else
        (a->lower ? add_and_dot_lower : add_and_dot_upper)(p);
}
