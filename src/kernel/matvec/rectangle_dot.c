/* A whole rectangle, transposed: each panel's dot products go straight into z. */
#include "kernel/matvec/panel.h"
#include "kernel/matvec/rectangle.h"

enum { WIDTH = VEC_REGISTERS == 32 && LINE_VECS == 1 ? WIDEST : WIDEST / 2 };

/* `ahead` is the distance to prefetch at, or 0. */
INLINE void dot_panel(int width, const pass *p, const ending *e, int64_t ahead, int64_t j) {
    panel q;
    start_panel(DOT, width, p, &q, 0, j);
    while (q.i + LINE <= p->m) {
        if (ahead) prefetch_columns(width, q.at + ahead, q.step);
        multiply_line(DOT, width, WHOLE, p, &q);
    }
    if (q.i < p->m) multiply_line(DOT, width, END, p, &q);
    UNROLLED (c, width)
        if (c % VEC == 0) store_result(e, folded_dots(width, &q, c), j + c, min(width - c, VEC));
}

/* Beyond the L2 cache, pages are missing from the TLB too. A touch starts the search for each. */
INLINE void touch_pages(const matvec *p, int64_t j) {
    for (int64_t i = 0; i < p->m; i += 4096 / SCALAR_BYTES)
        prefetch_columns(WIDTH, p->a.base + i + j * p->a.step, p->a.step);
}

static __attribute__((noinline)) void dot_large(const matvec *product) {
    pass p = pass_over(DOT, 0, &product->a, product->m, product->x.first, NULL, NULL);
    ending e = ending_of(product);
    bool far = whole_area(&p.a) > FAR_RECTANGLE;
    for (int64_t j = 0, left = product->n - WIDTH; left >= 0; j += WIDTH, left -= WIDTH) {
        if (!far && left >= WIDTH) touch_pages(product, j + WIDTH);
        dot_panel(WIDTH, &p, &e, far ? prefetch_distance(&p.a, p.m, WIDTH, left > 0) : 0, j);
    }
}

void PER_ISA(dot_rectangle)(const matvec *product) {
    int64_t n = product->n;
    int64_t j = 0;
    if (product->m >= 4 * LINE && whole_area(&product->a) > 4 * NEAR_RECTANGLE) {
        dot_large(product);
        j = n & -WIDTH;
    }
    pass p = pass_over(DOT, 0, &product->a, product->m, product->x.first, NULL, NULL);
    ending e = ending_of(product);
    for (; j + WIDTH <= n; j += WIDTH) dot_panel(WIDTH, &p, &e, 0, j);
    if (j < n) WITH_CONSTANT(n - j, WIDTH - 1, dot_panel, &p, &e, 0, j);
}
