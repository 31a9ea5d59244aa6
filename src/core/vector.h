/* The views of level 1. An increment may be 0 here. */
#pragma once

#include "core/view.h"

/* An update of a single vector has x equal to y. SWAP and those after it write x too. */
typedef enum {
    FILL,          /* y = x[0], or 0 if x is null */
    COPY,          /* y = x */
    SCALE,         /* y = alpha x */
    SCALE_BY_REAL, /* the same, with alpha pointing at a real */
    AXPY,          /* y = alpha x + y */
    AXPBY,         /* y = alpha x + beta y */
    SWAP,
    /* (x, y) = (c x + s y, c y - conj(s) x), with alpha and beta pointing at c and s */
    ROTATE,            /* Both are reals. */
    ROTATE_BY_COMPLEX, /* s is a scalar. */
    TRANSFORM,         /* (x, y) = H (x, y), with alpha pointing at rotm's five parameters */
    UPDATE_KINDS
} update_kind;

INLINE bool is_rotation(update_kind kind) { return kind == ROTATE || kind == ROTATE_BY_COMPLEX; }

/* Whether (x, y) is multiplied by a 2 by 2 matrix H. */
INLINE bool has_matrix(update_kind kind) { return is_rotation(kind) || kind == TRANSFORM; }

INLINE bool stores_to_x(update_kind kind) { return kind == SWAP || has_matrix(kind); }

/* The result is that of updating one element after another, however x and y overlap. Where a factor
 * of 0 or 1 makes a difference, the entrance has picked the kind, if the factor is on the host. */
typedef struct {
    update_kind kind;
    int64_t n;
    out_vector x, y;
    const void *alpha, *beta;
    const char *routine;
} vector_update;

/* With |x| = |re x| + |im x|, and the type of the result: */
typedef enum {
    DOT,            /* scalar: the sum of x y */
    DOT_CONJUGATED, /* scalar: the sum of conj(x) y */
    DOT_IN_DOUBLE,  /* double: the sum of x y, for floats */
    DOT_WITH_START, /* float: the same, added to *start */
    ABSOLUTE_SUM,   /* real: the sum of |x| */
    NORM,           /* real: the Euclidean length */
    LARGEST,        /* int64_t: the place, from 1, of the first NaN or else the first largest |x| */
    SMALLEST,       /* int64_t: likewise */
} reduction_kind;

/* A reduction of a single vector has y equal to x. n may be 0, and a place is then 0. */
typedef struct {
    reduction_kind kind;
    int64_t n;
    in_vector x, y;
    const real *start;
    void *result;
    const char *routine;
} vector_reduction;

/* rotg: finds c and s that rotate (a, b) to (r, 0). a becomes r, and a real b encodes c and s. */
typedef struct {
    scalar *a, *b;
    real *c;
    scalar *s;
    const char *routine;
} rotation_setup;

/* rotmg: finds the H that zeroes y, for the vector (sqrt(d1) x, sqrt(d2) y). */
typedef struct {
    real *d1, *d2, *x;
    const real *y;
    real *parameters;
    const char *routine;
} transform_setup;

/* rotm's parameters are a flag and H by columns. The flag tells which entries are given:
 *
 *     IDENTITY    ALL_GIVEN    UNIT_DIAGONAL    UNIT_OFF_DIAGONAL
 *      1   0      H11  H12       1   H12          H11   1
 *      0   1      H21  H22      H21   1           -1   H22 */
enum { H_FLAG, H11, H21, H12, H22 };
enum { IDENTITY = -2, ALL_GIVEN = -1, UNIT_DIAGONAL = 0, UNIT_OFF_DIAGONAL = 1 };
