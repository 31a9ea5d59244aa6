/* The kernels of the matrix-vector products. Their vectors are contiguous, whatever a view's
 * increments say, and are indexed by row or column number however little of them is used.
 * Every row and column of a general band holds an element. */
#pragma once

#include "kernel/family.h"

/* The lengths of z and of x. */
INLINE int64_t results_of(const matvec *p) { return p->a.transposed ? p->n : p->m; }
INLINE int64_t terms_of(const matvec *p) { return p->a.transposed ? p->m : p->n; }

INLINE bool has_contiguous_results(const matvec *p) {
    return p->z.inc == 1 && (!p->beta || p->y.inc == 1);
}

/* The part of op(A) x that columns `begin` up to `end` of a band or triangle of m rows give.
 *   sums[i]: A(i,j) x[j] chained over those j, for all of summed_lines(); not if A is transposed.
 *   dots[j]: A(i,j) x[i] over column j; only if A is transposed, or symmetric (then i != j). */
typedef void columns_kernel(const matrix *a, int64_t m, const scalar *x, int64_t begin, int64_t end,
                            scalar *sums, scalar *dots);

/* A whole product. Without alpha, z = op(A) x. */
typedef void product_kernel(const matvec *product);

enum {
    SMALL_ORDER = 4096 / SCALAR_BYTES,           /* the longest vectors that multiply_small holds */
    NEAR_RECTANGLE = (768 << 10) / SCALAR_BYTES, /* up to this area, A may lie in the L2 cache */
    PREFETCH_DOWN = 32 * LINE, /* along a column, enough to hide the latency of memory */
    SHORT_TO_ADD = LINE / 2,   /* the most rows at which each `short` kernel pays */
    SHORT_TO_DOT = LINE > 8 ? 8 : LINE - 1,
};

/* Some rows of a product. Each is one chain over ascending j, with a unit diagonal's term last. A
 * symmetric row is the sum of two: the stored elements beside the diagonal, and all the others.
 * z must not overlap x, but may be x if the band is tight. Up to X_OVERREAD elements after the last
 * x that counts are loaded and discarded, but none past the end of x. */
typedef void rows_kernel(const matvec *product, range rows);
enum { X_OVERREAD = 16 / SCALAR_BYTES - 1 };

/* Whether the columns of a band are very short and lie end to end. One spare element may lie
 * between them, as a unit diagonal does, unless the band is symmetric. */
INLINE bool is_tight(const matrix *a, int largest_lda) {
    return !a->by_diagonals && a->step < largest_lda &&
           a->step + has_mirror(a) <= diagonals_held(a);
}

/* The first row of the line that holds row i. Where lines start changes no result. They follow the
 * cache's lines if all columns can; otherwise they meet the straight side of the triangle. */
INLINE int64_t line_start(const matrix *a, int64_t m, int64_t i) {
    int64_t anchor = a->lower ? m : 0;
    if (m > 8 * LINE && a->step % LINE == 0 && !a->curve)
        anchor = -(int64_t)((uintptr_t)a->base / SCALAR_BYTES);
    return i - ((i - anchor) & (LINE - 1));
}

/* The rows of the lines that columns `begin` up to `end` reach. They may pass 0 and m. */
INLINE range summed_lines(const matrix *a, int64_t m, int64_t begin, int64_t end) {
    return (range){line_start(a, m, max(begin - max(a->above, 0), 0)),
                   line_start(a, m, min(end + max(a->below, 0), m) + LINE - 1)};
}

typedef struct {
    /* z = alpha (first + second) + beta y. Without `second` it is left out; without alpha, so are
     * alpha and y. z may be any of the inputs. */
    void (*finish)(int64_t count, const scalar *first, const scalar *second, const scalar *alpha,
                   const scalar *beta, const scalar *y, scalar *z);
    /* The same for some rows of a product's y and z, whatever their increments. `first` and
     * `second` start at the first of those rows. */
    void (*finish_strided)(const matvec *p, range rows, const scalar *first, const scalar *second);
    /* y = beta y, which does not read y if beta is 0. */
    void (*scale)(int64_t count, const scalar *beta, scalar *y);
    columns_kernel *multiply_columns;
    product_kernel *multiply_small;  /* with the bits of multiply_columns */
    product_kernel *multiply_singly; /* any product, with any increments; each row is one chain */
    /* These two are slow, but take any increments and need no memory. The first has the bits of
     * multiply_columns on each run of columns, when the runs' sums are added in turn to the dot
     * products. The second has those of dot_panels and add_short. */
    void (*multiply_runs_singly)(const matvec *p, const range *runs, int count);
    product_kernel *dot_singly;
    /* For a rectangle, or for a block of one that keeps its `below` and `above`. The `dot` kernels
     * take it transposed. Each sums in an order of its own. */
    product_kernel *add_panels, *dot_panels;
    product_kernel *add_short, *dot_short;
    product_kernel *add_blocks;             /* follows x's increment */
    product_kernel *add_line;               /* so does this; m <= LINE */
    rows_kernel *multiply_band;             /* in band storage */
    rows_kernel *multiply_diagonals;        /* triangular, and stored by diagonals */
    rows_kernel *multiply_diagonals_singly; /* with the same bits, and with any increments */
    int largest_tight_lda;
} matvec_kernels;
