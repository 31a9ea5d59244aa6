/* Operations that go over a matrix element by element. */
#pragma once

#include "core/view.h"

/* C = alpha op(A) + beta op(B), with C m by n. A factor of 0 leaves its matrix unread. C may be
 * either input if that is not transposed and has the same step; otherwise it is apart. */
typedef struct {
    int64_t m, n;
    matrix a, b;
    scalar *c;
    int64_t ldc;
    const scalar *alpha, *beta;
    const char *routine;
} matrix_sum;

/* C = diag(x) A, or A diag(x) from the right, with C m by n. C may be A, and x.inc may be 0. */
typedef struct {
    int64_t m, n;
    matrix a;
    in_vector x;
    bool from_right;
    scalar *c;
    int64_t ldc;
    const char *routine;
} diagonal_product;

/* Copies a triangle of order n between full and packed storage. `to` is written through its base.
 */
typedef struct {
    int64_t n;
    matrix from, to;
    const char *routine;
} triangle_copy;
