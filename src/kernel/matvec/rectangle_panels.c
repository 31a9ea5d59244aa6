/* A rectangle by panels of columns. Transposed, each panel's dot products go straight into z. */
#include "kernel/matvec/panel.h"

enum { PAGE = 4096 / SCALAR_BYTES };

/* Starts the search for each page of a panel to come, where the TLB cannot hold them all. */
INLINE void touch_pages(int width, const pass *p, range rows, int64_t j) {
    const scalar *first = p->a.base + j * p->a.step;
    for (int64_t i = rows.begin; i < rows.end - 1 + PAGE; i += PAGE)
        prefetch_columns(width, first + min(i, rows.end - 1), p->a.step, 0, false);
}

/* The columns whose dot products stay in registers. */
enum { DOT_WIDTH = VEC_REGISTERS == 32 && LINE_VECS == 1 ? WIDEST : WIDEST / 2 };

/* The first row of the first line, which is 0 or less. */
INLINE int64_t first_line_of(const matvec *p) { return -(-rows_to_boundary(p, 12) & (LINE - 1)); }

/* `ahead` is the distance to prefetch at, or 0. */
INLINE void multiply_panel(int width, use uses, const pass *p, const ending *e, int64_t ahead,
                           int64_t first_line, int64_t j) {
    panel q;
    start_panel(uses, width, p, &q, first_line, j);
    if (q.i < 0) multiply_line(uses, width, ENDS, p, &q);
    while (q.i + LINE <= p->m) {
        if (ahead) prefetch_columns(width, q.at + ahead, q.step, 0, false);
        multiply_line(uses, width, WHOLE, p, &q);
    }
    if (q.i < p->m) multiply_line(uses, width, ENDS, p, &q);
    UNROLLED (c, width)
        if (uses == DOT && c % VEC == 0)
            store_result(e, folded_dots(width, &q, c), j + c, min(width - c, VEC));
}

/* The whole panels of a matrix that is beyond the L2 cache. From memory, each prefetches the next,
 * or its own columns if those are very long or are the last. */
INLINE void multiply_distant_panels(int width, use uses, const pass *p, const ending *e,
                                    int64_t first_line, int64_t n) {
    enum {
        LONG = 16 * PAGE, /* eight such columns fill half of the L2 cache */
        TLB_REACH = 2048 * PAGE,
    };
    int64_t step = p->a.step;
    bool far = is_far_rectangle(&p->a);
    bool touches = !far && p->m >= PAGE / 8 && whole_area(&p->a) > TLB_REACH;
    int64_t to_next = p->m > LONG ? PREFETCH_DOWN : max(width, 2 * PAGE / p->m) * step;
    for (int64_t j = 0; j + width <= n; j += width) {
        bool last = j + 2 * width > n;
        if (touches && !last) touch_pages(width, p, (range){0, p->m}, j + width);
        multiply_panel(width, uses, p, e, !far ? 0 : last ? PREFETCH_DOWN : to_next, first_line, j);
    }
}

NOT_INLINE void dot_distant_panels(const matvec *product) {
    pass p = pass_over(DOT, 0, &product->a, product->m, product->x.first, NULL, NULL);
    ending e = ending_of(product);
    multiply_distant_panels(DOT_WIDTH, DOT, &p, &e, first_line_of(product), product->n);
}

void PER_ISA(dot_panels)(const matvec *product) {
    int64_t n = product->n;
    int64_t j = 0;
    if (whole_area(&product->a) > NEAR_RECTANGLE) {
        dot_distant_panels(product);
        j = n & -DOT_WIDTH;
    }
    pass p = pass_over(DOT, 0, &product->a, product->m, product->x.first, NULL, NULL);
    ending e = ending_of(product);
    int64_t first_line = first_line_of(product);
    for (; j + DOT_WIDTH <= n; j += DOT_WIDTH)
        multiply_panel(DOT_WIDTH, DOT, &p, &e, 0, first_line, j);
    if (j < n) WITH_CONSTANT(n - j, DOT_WIDTH - 1, multiply_panel, DOT, &p, &e, 0, first_line, j);
}

void PER_ISA(add_panels)(const matvec *product) {
    enum { STRIP = 16384 / SCALAR_BYTES }; /* of rows, whose sums wait on the stack */
    _Alignas(64) scalar lines[STRIP + LINE];
    int64_t first_line = first_line_of(product);
    scalar *sums = lines - first_line;
    int64_t m = product->m, n = product->n;
    int64_t strip = round_up(divide_up(m, divide_up(m, STRIP)), LINE);
    ending e = ending_of(product);
    for (int64_t i = 0; i < m; i += strip) {
        pass p = pass_over(ADD, 0, &product->a, min(strip, m - i), product->x.first, sums, NULL);
        p.a.base += i;
        clear_sums(lines, (range){0, strip + LINE});
        multiply_distant_panels(WIDEST, ADD, &p, NULL, first_line, n);
        WITH_CONSTANT(n % WIDEST, WIDEST - 1, multiply_panel, ADD, &p, NULL, 0, first_line,
                      n & -WIDEST);
        finish(p.m, sums, NULL, product->alpha, product->beta, e.y + i, e.z + i);
    }
}
