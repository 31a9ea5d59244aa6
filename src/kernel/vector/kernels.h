/* The kernels of level 1. There are four sorts:
 *
 *     update    writes y, and perhaps x     copy, scal, axpy, swap, rot ...   update*.c
 *     sum       adds up terms               dot, asum                         sum.c
 *     squares   adds up squares, carefully  nrm2                              squares.c
 *     search    finds the highest key       iamax, iamin                      search.c
 *
 * Each sort is one inlined function, which a constant `kind` turns into the kernel of one routine.
 * Each kernel has two forms with the same bits: for increments of 1, and for any increments. A
 * contiguous update or sum goes through its vectors like this, where | is a register's boundary in
 * memory:
 *
 *       . x x | x x x x | x x x x | x x x x | x x x x | x x x x | x . . .
 *       head    several whole registers at a time       the rest  tail
 *
 * The head and the tail are masked, or go in pieces, so that nothing beside a vector is touched.
 * n is at least 1 in every kernel. The figures that fix the order of the sums are in core/bits.h.
 */
#pragma once

#include "core/vector.h"
#include "kernel/family.h"

#include "core/compensated.h"

typedef enum { CONTIGUOUS, STRIDED, VECTOR_FORMS } vector_form;

/* ---- Updates ---- */

/* `factors` points at alpha and then beta, at rot's c and s, or at rotm's parameters.
 *
 * The strided form goes one element after another, so x and y may overlap in any way. In the
 * contiguous form, x is y or lies apart from it, except that a copy may move elements down. */
typedef void update_kernel(int64_t n, out_vector x, out_vector y, const void *factors);

/* ---- Sums ---- */

typedef enum {
    PRODUCTS,            /* x y */
    CONJUGATED_PRODUCTS, /* conj(x) y */
    WIDENED_PRODUCTS,    /* x y, for floats that are multiplied and added as doubles */
    MAGNITUDES,          /* |re x| + |im x|; y is not read */
    TERM_KINDS
} term_kind;

/* A sum is never -0. Widened products have the second type, and all other terms the first. */
typedef scalar sum_kernel(int64_t n, in_vector x, in_vector y);
typedef double wide_sum_kernel(int64_t n, in_vector x, in_vector y);

/* ---- Sums of squares ---- */

/* What is done to each real before it is squared. */
typedef enum {
    CAPPED_SQUARES, /* One above NRM2_HUGE_PART, or a NaN, counts as about NRM2_HUGE_PART. */
    SHRUNK_SQUARES, /* It is multiplied by NRM2_SHRINK. */
    GROWN_SQUARES,  /* It is multiplied by NRM2_GROW. */
    SQUARES_KINDS
} squares_kind;

/* n is at most NRM2_MOST_ELEMENTS. The sum is accurate to six roundings. */
typedef compensated squares_kernel(int64_t n, in_vector x);

/* ---- Searches ---- */

/* An element's key is an integer that grows with its size, |re| + |im|, or with its smallness.
 * Complex parts are halved first, so that their sum cannot overflow. That may cost digits below
 * IAMAX_TINY_PART, where the last two kinds are exact instead. */
typedef enum { BY_SIZE, BY_SMALLNESS, BY_TINY_SIZE, BY_TINY_SMALLNESS, KEY_KINDS } key_kind;

/* The first element with the highest key. All NaNs have one key, which is above any other. */
typedef struct {
    int64_t index, key;
} winner;

typedef winner search_kernel(int64_t n, in_vector x);

/* ---- The table ---- */

/* The kinds that this type has kernels for. The table's other entries are null. */
/* clang-format off */
#define EACH_UPDATE(f) f(FILL) f(COPY) f(SCALE) f(AXPY) f(AXPBY) f(SWAP) f(ROTATE) \
                       BY_DOMAIN(f(TRANSFORM), f(SCALE_BY_REAL) f(ROTATE_BY_COMPLEX))
#define EACH_TERM(f) f(PRODUCTS) f(MAGNITUDES) BY_DOMAIN(, f(CONJUGATED_PRODUCTS))
#define EACH_SQUARES(f) f(CAPPED_SQUARES) f(SHRUNK_SQUARES) f(GROWN_SQUARES)
#define EACH_KEY(f) f(BY_SIZE) f(BY_SMALLNESS) BY_DOMAIN(, f(BY_TINY_SIZE) f(BY_TINY_SMALLNESS))
/* clang-format on */

typedef struct {
    update_kernel *update[VECTOR_FORMS][UPDATE_KINDS];
    /* A contiguous copy, at least a register long, whose stores pass the caches by. */
    update_kernel *copy_past_caches;
    sum_kernel *sum[VECTOR_FORMS][TERM_KINDS];
    wide_sum_kernel *wide_sum[VECTOR_FORMS]; /* only for real floats */
    squares_kernel *squares[VECTOR_FORMS][SQUARES_KINDS];
    search_kernel *search[VECTOR_FORMS][KEY_KINDS];
} vector_kernels;
