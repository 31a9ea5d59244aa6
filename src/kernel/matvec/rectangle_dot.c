/* A whole rectangle, transposed: each panel's dot products go straight into z. */
#include "kernel/matvec/finish.h"
#include "kernel/matvec/panel.h"

INLINE void dot_panel(int width, const pass *p, const ending *e, int64_t j) {
    panel q;
    start_panel(DOT, width, p, &q, 0, j);
    while (q.i + LINE <= p->m) multiply_line(DOT, width, WHOLE, p, &q);
    if (q.i < p->m) multiply_line(DOT, width, END, p, &q);
    UNROLLED (c, width)
        if (c % VEC == 0) store_result(e, folded_dots(width, &q, c), j + c, min(width - c, VEC));
}

void PER_ISA(dot_rectangle)(const matvec *product) {
    enum { WIDTH = VEC_REGISTERS == 32 && LINE_VECS == 1 ? WIDEST : WIDEST / 2 };
    pass p = pass_over(DOT, 0, &product->a, product->m, product->x.first, NULL, NULL);
    ending e = ending_of(product);
    int64_t n = product->n;
    int64_t j = 0;
    for (; j + WIDTH <= n; j += WIDTH) dot_panel(WIDTH, &p, &e, j);
    WITH_CONSTANT(n - j, WIDTH - 1, dot_panel, &p, &e, j);
}
