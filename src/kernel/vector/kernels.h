/* The kernels of level 1. Each has two forms with the same bits: for increments of 1, and any. */
#pragma once

#include "core/vector.h"
#include "kernel/family.h"

#include "core/compensated.h"

/* The strided form goes one element after another. For the contiguous one, x is y or lies apart
 * from it, except that a copy may move elements down. `factors` points at alpha and then beta. */
typedef void update_kernel(int64_t n, out_vector x, out_vector y, const void *factors);

/* Squares of numbers up to HUGE_PART add up without overflow, and a sum of at least TINY_SUM has
 * lost nothing that counts to underflow. SHRINK brings every finite number below HUGE_PART. GROW
 * keeps the root of TINY_SUM far from overflow, and makes the square of every number normal. */
#define HUGE_PART BY_PRECISION(0x1p47F, 0x1p480)
#define TINY_SUM BY_PRECISION(0x1p-76F, 0x1p-900)
#define SHRINK BY_PRECISION(0x1p-81F, 0x1p-544)
#define GROW BY_PRECISION(0x1p86F, 0x1p600)

typedef enum { PRODUCTS, CONJUGATED_PRODUCTS, WIDENED_PRODUCTS, MAGNITUDES, TERM_KINDS } term_kind;

/* There are this many bytes of running sums, whatever the register width. Terms go to them in turn,
 * and they are folded by halves. */
enum { SUM_BYTES = 256 };

/* n is at least 1, here and in every kernel. A sum ends by adding +0, which hides whether a spare
 * lane added one. Widened products have the second type, and all others the first. */
typedef scalar sum_kernel(int64_t n, in_vector x, in_vector y);
typedef double wide_sum_kernel(int64_t n, in_vector x, in_vector y);

typedef enum {
    CAPPED_SQUARES, /* a part above HUGE_PART, or a NaN, counts as about HUGE_PART */
    SHRUNK_SQUARES,
    GROWN_SQUARES,
    SQUARE_KINDS
} square_kind;

/* The sum of the squares of at most MOST_SQUARED elements, accurate to six roundings. The
 * bound keeps the errors' own sum exact enough. */
typedef compensated squares_kernel(int64_t n, in_vector x);
enum { MOST_SQUARED = (128 << 10) / SCALAR_BYTES };

/* An element's key is an integer that grows as |re| + |im| grows, or falls. Complex parts are
 * halved first, so that their sum cannot overflow. That may cost digits below TINY_SUM, where the
 * last two kinds are exact instead. */
typedef enum { BY_SIZE, BY_SMALLNESS, BY_TINY_SIZE, BY_TINY_SMALLNESS, KEY_KINDS } key_kind;

/* The first element with the highest key, which every NaN has. */
typedef struct {
    int64_t index, key;
} winner;

typedef winner search_kernel(int64_t n, in_vector x);

/* The kinds that this type uses. */
/* clang-format off */
#define EACH_UPDATE(f) f(FILL) f(COPY) f(SCALE) f(AXPY) f(AXPBY) f(SWAP) f(ROTATE) \
                       BY_DOMAIN(f(TRANSFORM), f(SCALE_BY_REAL))
#define EACH_TERM(f) f(PRODUCTS) f(MAGNITUDES) BY_DOMAIN(, f(CONJUGATED_PRODUCTS))
#define EACH_SQUARE(f) f(CAPPED_SQUARES) f(SHRUNK_SQUARES) f(GROWN_SQUARES)
#define EACH_KEY(f) f(BY_SIZE) f(BY_SMALLNESS) BY_DOMAIN(, f(BY_TINY_SIZE) f(BY_TINY_SMALLNESS))
/* clang-format on */

enum { CONTIGUOUS, STRIDED, FORMS };

typedef struct {
    update_kernel *update[FORMS][UPDATE_KINDS];
    update_kernel *copy_past_caches; /* contiguous */
    sum_kernel *sum[FORMS][TERM_KINDS];
    wide_sum_kernel *wide_sum[FORMS]; /* for floats */
    squares_kernel *squares[FORMS][SQUARE_KINDS];
    search_kernel *search[FORMS][KEY_KINDS];
} vector_kernels;
