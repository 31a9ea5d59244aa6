/* Level 1: the steps before and after a kernel, which the short cut and the long way share. */
#pragma once

#include "cpu/cpu.h"
#include "kernel/vector/kernels.h"

KERNEL_FAMILY(vector_kernels)

/* How many vectors a routine goes through. A fill reads only one element of x. */
INLINE int vectors_updated(update_kind kind) {
    return kind == FILL || kind == SCALE || kind == SCALE_BY_REAL ? 1 : 2;
}

INLINE bool is_dot_product(reduction_kind kind) {
    return kind == DOT || kind == DOT_CONJUGATED || kind == DOT_IN_DOUBLE || kind == DOT_WITH_START;
}

INLINE int vectors_reduced(reduction_kind kind) { return is_dot_product(kind) ? 2 : 1; }

/* A kernel takes a single pointer to its factors, so a pair of them is first put side by side. */
INLINE void run_update_kernel(update_kernel *kernel, update_kind kind, int64_t n, out_vector x,
                              out_vector y, const void *alpha, const void *beta) {
    if (kind == AXPBY)
        kernel(n, x, y, (scalar[]){*(const scalar *)alpha, *(const scalar *)beta});
    else if (kind == ROTATE)
        kernel(n, x, y, (real[]){*(const real *)alpha, *(const real *)beta});
    else if (kind == ROTATE_BY_COMPLEX) /* s goes first, where a complex alpha would be. */
        kernel(n, x, y, (scalar[]){*(const scalar *)beta, *(const real *)alpha});
    else
        kernel(n, x, y, alpha);
}

/* For DOT and DOT_CONJUGATED. */
INLINE term_kind products_for(reduction_kind kind) {
    return kind == DOT ? PRODUCTS : CONJUGATED_PRODUCTS;
}

/* Whether a complex winner is so small that the search must be repeated with exact keys. isless
 * raises no flag for a NaN. */
INLINE bool is_tiny_winner(const scalar *found) {
    const real *parts = (const real *)found;
    return IS_COMPLEX && isless(fabs(parts[0]), IAMAX_TINY_PART) &&
           isless(fabs(parts[1]), IAMAX_TINY_PART);
}

/* One pass of nrm2 over a vector, in whatever form the caller has that. */
typedef double squares_pass(execution *e, const void *vector, squares_kind kind);

/* The Euclidean length. A second, scaled pass is needed only if the first sum is tiny or huge. */
INLINE double norm_from(squares_pass *sum_squares, execution *e, const void *vector) {
    double squares = sum_squares(e, vector, CAPPED_SQUARES);
    if (squares < NRM2_TINY_SUM) return sqrt(sum_squares(e, vector, GROWN_SQUARES)) / NRM2_GROW;
    if (squares >= NRM2_HUGE_SUM) return sqrt(sum_squares(e, vector, SHRUNK_SQUARES)) / NRM2_SHRINK;
    return sqrt(squares);
}
