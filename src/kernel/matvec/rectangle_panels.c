/* A rectangle by the panels of panel.h, whose lines only the ends of the matrix cut. Transposed,
 * each panel's dot products go straight into z. Otherwise the sums wait on the stack. */
#include "kernel/matvec/panel.h"

enum {
    PAGE = PAGE_BYTES / SCALAR_BYTES,
    /* The TLB holds the addresses of about this many scalars. */
    TLB_REACH = 2048 * PAGE,
    /* Shorter columns share their pages, so a panel of them meets few new ones. */
    SHORTEST_TO_TOUCH = PAGE / 8,
    /* A panel of such columns fills half of an L2 cache, and leaves no room for the next. */
    LONG_COLUMN = 16 * PAGE,
    /* Prefetches run at least this many elements ahead, which may be several panels. */
    LEAST_LEAD = 2 * PAGE,
    /* Columns of this many cache lines repay the cut line that brings the others into step. */
    FEWEST_LINES_TO_ALIGN = 12,
};

/* Starts the search for each page of the panel at column j, before its turn comes. */
INLINE void touch_pages(int width, const panel_pass *p, int64_t j) {
    const scalar *first = p->a.base + j * p->a.step;
    int64_t last_row = p->m - 1;
    for (int64_t i = 0; i < last_row + PAGE; i += PAGE)
        prefetch_columns(width, first + min(i, last_row), p->a.step, 0, INTO_L2);
}

/* The first row of the first line, which is 0 or less. */
INLINE int64_t first_line_of(const matvec *p) {
    int64_t rows_before_matrix = -rows_to_boundary(p, FEWEST_LINES_TO_ALIGN) & (LINE - 1);
    return -rows_before_matrix;
}

/* The panel at column j. `ahead` is the distance to prefetch at, or 0. */
INLINE void multiply_panel(int width, use uses, const panel_pass *p, const ending *e, int64_t ahead,
                           int64_t first_line, int64_t j) {
    panel q;
    start_panel(uses, width, p, &q, first_line, j);
    if (q.i < 0) multiply_line(uses, width, ENDS, p, &q);
    while (q.i + LINE <= p->m) {
        if (ahead) prefetch_columns(width, q.at + ahead, q.step, 0, INTO_L2);
        multiply_line(uses, width, WHOLE, p, &q);
    }
    if (q.i < p->m) multiply_line(uses, width, ENDS, p, &q);
    UNROLLED (c, width)
        if (uses == DOT && c % VEC == 0)
            store_result(e, folded_dots(width, &q, c), j + c, min(width - c, VEC));
}

/* The whole panels of a matrix that is beyond the L2 cache. From memory, each prefetches a later
 * one, or its own columns if those are very long or are the last. Without prefetches, each touches
 * the pages of the next, if the TLB cannot hold them all. */
INLINE void multiply_distant_panels(int width, use uses, const panel_pass *p, const ending *e,
                                    int64_t first_line, int64_t n) {
    bool prefetches = prefetches_rectangle(&p->a);
    bool touches = !prefetches && p->m >= SHORTEST_TO_TOUCH && whole_area(&p->a) > TLB_REACH;
    int64_t lead = p->m > LONG_COLUMN ? PREFETCH_DOWN : max(width, LEAST_LEAD / p->m) * p->a.step;
    for (int64_t j = 0; j + width <= n; j += width) {
        bool is_last = j + 2 * width > n;
        if (touches && !is_last) touch_pages(width, p, j + width);
        int64_t ahead = 0;
        if (prefetches) ahead = is_last ? PREFETCH_DOWN : lead;
        multiply_panel(width, uses, p, e, ahead, first_line, j);
    }
}

/* This is apart, so that a small product does not pay for its registers. */
NOT_INLINE void dot_distant_panels(const matvec *product) {
    panel_pass p = pass_over(DOT, 0, &product->a, product->m, product->x.first, NULL, NULL);
    ending e = ending_of(product);
    multiply_distant_panels(COLUMNS_IN_REGISTERS, DOT, &p, &e, first_line_of(product), product->n);
}

void PER_ISA(dot_panels)(const matvec *product) {
    enum { WIDTH = COLUMNS_IN_REGISTERS };
    assert(product->a.transposed);
    int64_t n = product->n;
    int64_t j = 0;
    if (whole_area(&product->a) > GEMV_NEAR_AREA) {
        dot_distant_panels(product);
        j = n & -WIDTH;
    }
    panel_pass p = pass_over(DOT, 0, &product->a, product->m, product->x.first, NULL, NULL);
    ending e = ending_of(product);
    int64_t first_line = first_line_of(product);
    for (; j + WIDTH <= n; j += WIDTH) multiply_panel(WIDTH, DOT, &p, &e, 0, first_line, j);
    if (j < n) WITH_CONSTANT(n - j, WIDTH - 1, multiply_panel, DOT, &p, &e, 0, first_line, j);
}

/* The rows go in equal blocks, whose sums stay in the L1 cache while all the panels pass. */
void PER_ISA(add_panels)(const matvec *product) {
    enum { WIDTH = WIDEST_PANEL, MOST_ROWS = SMALLEST_L1_BYTES / 2 / SCALAR_BYTES };
    assert(!product->a.transposed);
    _Alignas(CACHE_LINE_BYTES) scalar lines[MOST_ROWS + LINE];
    int64_t first_line = first_line_of(product);
    scalar *sums = lines - first_line;
    int64_t m = product->m;
    int64_t n = product->n;
    int64_t block_rows = round_up(divide_up(m, divide_up(m, MOST_ROWS)), LINE);
    ending e = ending_of(product);
    for (int64_t i = 0; i < m; i += block_rows) {
        int64_t rows = min(block_rows, m - i);
        panel_pass p = pass_over(ADD, 0, &product->a, rows, product->x.first, sums, NULL);
        p.a.base += i;
        clear_sums(lines, (range){0, block_rows + LINE});
        multiply_distant_panels(WIDTH, ADD, &p, NULL, first_line, n);
        WITH_CONSTANT(n % WIDTH, WIDTH - 1, multiply_panel, ADD, &p, NULL, 0, first_line,
                      n & -WIDTH);
        finish(rows, sums, NULL, product->alpha, product->beta, e.y + i, e.z + i);
    }
}
