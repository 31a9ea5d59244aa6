/* The kernels of the matrix-vector products, z = alpha op(A) x + beta y.
 *
 * A product does so little with each element of A that its speed is that of reading A. So every
 * kernel follows A's storage, and does one of three things with a stored column j:
 *
 *     adds it    sums[i] += A(i,j) x[j]    if A is not transposed
 *     dots it    dots[j] += A(i,j) x[i]    if A is transposed
 *     both       from one load             if A is symmetric or Hermitian
 *
 * The general way is a panel of up to 8 columns, which goes down its rows a line at a time. Shapes
 * whose columns are too short for that have vectors that run along the rows instead.
 *
 *     a triangle or wide band    a rectangle          a few rows           a narrow band
 *     | \                        | | | | | |          -------------->      \ \
 *     | | \                      | | | | | |          -------------->       \ \
 *     | | | \                    v v v v v v                                 \ \
 *     v v v v \                                                               v v
 *     columns.c, triangle.c,     rectangle_panels.c,  rectangle_short.c    band*.c,
 *     small.c                    rectangle_blocks.c                        diagonals.c
 *
 * A sum along a row is a chain from +0 over ascending columns. A dot product keeps a running sum
 * for each element of a line, and folds those by halves. Neither depends on the width of a register
 * or on where the lines start. Edges are masked and never padded with zeros, which would turn an
 * infinity into NaN.
 *
 * Unless a kernel says otherwise, its vectors are contiguous, whatever a view's increments say, and
 * are indexed by row or column number however little of them is used. Every row and column of a
 * general band holds an element. */
#pragma once

#include "kernel/family.h"

/* The lengths of z and of x. */
INLINE int64_t results_of(const matvec *p) { return p->a.transposed ? p->n : p->m; }
INLINE int64_t terms_of(const matvec *p) { return p->a.transposed ? p->m : p->n; }

INLINE bool has_contiguous_results(const matvec *p) {
    return p->z.inc == 1 && (!p->beta || p->y.inc == 1);
}

/* Whether A, of order n, holds a whole triangle, in whatever form of storage. */
INLINE bool is_whole_triangle(const matrix *a, int64_t n) {
    return a->structure != GENERAL && max(a->below, a->above) == n - 1;
}

/* Its length is 0 or less if the two have nothing in common. */
INLINE range common_range(range a, range b) {
    return (range){max(a.begin, b.begin), min(a.end, b.end)};
}

/* A whole product. Without alpha, z = op(A) x. */
typedef void product_kernel(const matvec *product);

/* The longest vectors that multiply_small holds on the stack. */
enum { SMALL_ORDER = 4096 / SCALAR_BYTES };

/* The share of op(A) x that some columns of a band or triangle of m rows give.
 *   sums[i]: A(i,j) x[j] chained over those j, for all of summed_lines(); not if A is transposed.
 *   dots[j]: A(i,j) x[i] over column j; only if A is transposed, or symmetric (then i != j).
 * A whole triangle must be cut between panels, at a multiple of PANEL_GRAIN from its short side. */
typedef void columns_kernel(const matrix *a, int64_t m, const scalar *x, range columns,
                            scalar *sums, scalar *dots);
enum { WIDEST_PANEL = 8, PANEL_GRAIN = LINE < 8 ? LINE : 8 };

/* The first row of the line that holds row i. Where lines start changes no result. They follow the
 * cache's lines if all columns can, and are long enough to repay a cut line at their other end.
 * Otherwise they meet the straight side of the triangle. */
INLINE int64_t line_start(const matrix *a, int64_t m, int64_t i) {
    enum { SHORT_COLUMN = 8 * LINE };
    int64_t anchor = a->lower ? m : 0; /* some row that starts a line */
    if (m > SHORT_COLUMN && a->step % CACHE_LINE == 0 && !a->curve)
        anchor = -(int64_t)((uintptr_t)a->base / SCALAR_BYTES);
    return i - ((i - anchor) & (LINE - 1));
}

/* The rows of the lines that these columns reach. They may pass 0 and m. */
INLINE range summed_lines(const matrix *a, int64_t m, range columns) {
    int64_t top = max(columns.begin - max(a->above, 0), 0);
    int64_t bottom = min(columns.end + max(a->below, 0), m);
    return (range){line_start(a, m, top), line_start(a, m, bottom + LINE - 1)};
}

/* Some rows of a product. Each is one chain over ascending j, with a unit diagonal's term last. A
 * symmetric row is the sum of two: the stored elements beside the diagonal, and all the others.
 * z must not overlap x, but may be x if the band is tight. Up to X_OVERREAD elements after the last
 * x that counts are loaded and discarded, but none past the end of x. */
typedef void rows_kernel(const matvec *product, range rows);
enum { X_OVERREAD = 16 / SCALAR_BYTES - 1 }; /* the rest of a quad */

/* Whether the columns of a band are very short and lie end to end. One spare element may lie
 * between them, as a unit diagonal does, unless the band is symmetric. */
INLINE bool is_tight(const matrix *a, int largest_lda) {
    int64_t lda = a->step + 1;
    int64_t spare = has_mirror(a) ? 0 : 1;
    return !a->by_diagonals && lda <= largest_lda && lda <= diagonals_held(a) + spare;
}

typedef struct {
    /* z = alpha (first + second) + beta y. A null `second` is left out. A null alpha leaves out
     * beta and y too. z may be any of the inputs. */
    void (*finish)(int64_t count, const scalar *first, const scalar *second, const scalar *alpha,
                   const scalar *beta, const scalar *y, scalar *z);
    /* The same for some rows of a product's y and z, whatever their increments. `first` and
     * `second` start at the first of those rows. */
    void (*finish_strided)(const matvec *p, range rows, const scalar *first, const scalar *second);
    /* y = beta y, which does not read y if beta is 0. */
    void (*scale)(int64_t count, const scalar *beta, scalar *y);
    /* total += more. The sign of a zero is left for `finish` to settle. */
    void (*add_sums)(int64_t count, const scalar *more, scalar *total);

    /* Triangles and wide bands. multiply_small has the bits of multiply_columns on all columns. */
    columns_kernel *multiply_columns;
    product_kernel *multiply_small;
    /* multiply_columns for a whole triangle that only adds its columns, on just some of the
     * summed_lines(). It gives those rows the same bits, and touches no other sums. */
    void (*add_to_lines)(const matrix *a, int64_t n, const scalar *x, range columns, range lines,
                         scalar *sums);

    /* A rectangle, or a block of one that keeps the whole one's `below` and `above`. The `dot`
     * kernels take it transposed. Each sums in an order of its own. */
    product_kernel *add_panels;
    product_kernel *dot_panels;
    product_kernel *add_blocks; /* follows x's increment */
    product_kernel *add_line;   /* follows x's increment; m <= LINE */
    product_kernel *add_short;  /* m <= GEMV_SHORT_ROWS_TO_ADD */
    product_kernel *dot_short;  /* m <= GEMV_SHORT_ROWS_TO_DOT */

    /* Narrow bands in band storage, and triangular ones that are stored by diagonals. */
    rows_kernel *multiply_band;
    rows_kernel *multiply_diagonals;
    int largest_tight_lda; /* for is_tight */

    /* These go one element at a time, with any increments, and need no memory. In multiply_singly,
     * which takes any product, each row is one chain. The others have the bits of fast kernels. */
    product_kernel *multiply_singly;
    product_kernel *dot_singly;             /* those of dot_panels and add_short */
    rows_kernel *multiply_diagonals_singly; /* those of multiply_diagonals */
    /* Those of multiply_columns on each slice of columns. A run is `per_run` successive slices,
     * whose sums are added from the last. The runs' sums are added in turn to the dot products. */
    void (*multiply_runs_singly)(const matvec *p, const range *slices, int count, int per_run);
} matvec_kernels;
