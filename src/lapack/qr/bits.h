/* All that fixes the order of the sums in QR, LQ and least squares, beside core/bits.h. Every limit
 * between two methods is here, since each method sums in its own order. */
#pragma once

#include "core/bits.h"

/* ---- One reflector ---- */

/* Up to this many elements, larfg adds the squares of x one by one. A longer x has the norm that
 * nrm2 gives, whose call takes about as long as these. */
enum { SHORT_REFLECTOR = 12 / PARTS };

/* ---- Small matrices ----
 *
 * Up to this order, which is past LANE_ORDER, reflectors are found and applied one at a time, in a
 * copy that takes at most 8 KiB. A lane of a batch must repeat the following exactly.
 *
 * For real types add(s, a, x) is fma(a, x, s), and mul(a, x) is a x. For complex ones they are
 *
 *     add(s, a, x).re = fma(a.im, -x.im, fma(a.re, x.re, s.re))
 *     add(s, a, x).im = fma(a.re,  x.im, fma(a.im, x.re, s.im))
 *     mul(a, x).re    = fma(a.im, -x.im, a.re x.re)
 *     mul(a, x).im    = fma(a.re,  x.im, a.im x.re)
 *
 * geqrf takes these steps for each j up to min(m, n), with i > j ascending and any k > j. But a
 * real j = m - 1 has tau = +0, and no step.
 *
 *     squares = +0, and for each i:  squares = fma(p, p, squares), with p = re A(i, j), then im
 *     h       = reflector_for(A(j, j), squares), of kernel/qr/reflector.h, which fuses nothing
 *     d       = +0, and for each i:  d = add(d, A(i, k), conj A(i, j))
 *     q       = add(d, A(j, k), conj h.pivot), and then each part times (1 / h.beta)
 *     A(j, k) = A(j, k) + q
 *     A(i, k) = add(A(i, k), mul(q, h.scale), A(i, j))
 *     A(j, j) = (h.beta, +0),  tau(j) = h.tau,  and last A(i, j) = mul(A(i, j), h.scale)
 *
 * That is only for an ordinary matrix. In each of its columns as given, the largest real or
 * imaginary part passes is_safe_divisor, and each step passes is_ordinary(A(j, j), squares). Any
 * other matrix goes the way of a larger one, from the start.
 *
 * gels with trans = N and m >= n does that, and then for each column b of B:
 *
 *     for each j ascending whose tau is not 0:
 *         d    = b(j), and for each i > j ascending:  d = add(d, b(i), conj A(i, j))
 *         q    = mul(d, -conj tau(j))
 *         b(j) = b(j) + q,  b(i) = add(b(i), q, A(i, j))
 *     b = R^-1 b, by solve_triangle (lapack/triangle/bits.h)
 *
 * It is ordinary if geqrf is, if each A(j, j) has_safe_reciprocal, and if the largest part in all
 * of B is 0 or is_in_plain_range. */
enum { SMALL_QR_ORDER = SCALAR_BYTES > 8 ? 16 : 32 };

/* Narrow blocks leave the end of a larger matrix to that method, from this order down. */
enum { SMALL_QR_END = IS_COMPLEX ? 16 : 32 };

/* ---- A few columns, by level 1 ---- */

enum {
    /* geqrf and orgqr, with up to this many. A narrow block would be largely zeros. */
    SINGLY_FACTORED_COLUMNS = IS_COMPLEX ? 4 : 6,
    /* ormqr, with up to this many reflectors or columns of C. */
    SINGLY_REFLECTED = 2,
    /* This replaces both limits for columns that are longer than NARROW_ROWS, which every reflector
     * fetches from beyond the L2 cache. It also replaces the first for strided columns. */
    SINGLY_LONG_COLUMNS = 3,
};

/* ---- Narrow blocks ---- */

enum {
    /* The reflectors in a block. With three columns of C, their sums fill 24 registers. */
    NARROW = 8 / PARTS,
    /* The most rows, at which a packed block takes 512 KiB of doubles. */
    NARROW_ROWS = 8192,
    /* A matrix of up to this many scalars stays in the L2 cache, and is all done by narrow blocks.
     * So is the end of a larger one. */
    NARROW_AREA = (768 << 10) / SCALAR_BYTES,
    /* A panel is halved until it has at most this many columns. Level 3 gains nothing on fewer. */
    NARROW_PANEL = 32 / PARTS,
    /* ormqr takes narrow blocks up to this order, or with up to this many columns of C. */
    NARROW_REFLECTED_ORDER = 256,
    NARROW_REFLECTED_SIDES = 48 / PARTS,
};

INLINE bool suits_narrow_blocks(int64_t rows, int64_t columns) {
    return rows <= NARROW_ROWS && rows * columns <= NARROW_AREA;
}

INLINE bool is_factored_singly(int64_t rows, int64_t columns, bool is_strided) {
    return columns <=
           (rows > NARROW_ROWS || is_strided ? SINGLY_LONG_COLUMNS : SINGLY_FACTORED_COLUMNS);
}

/* ---- Wide blocks ---- */

enum {
    WIDEST_BLOCK = DEPTH,
    /* larft halves a block until it has at most this many reflectors. */
    WIDEST_RECURRENCE = 64,
};

/* The reflectors in a block that is to meet so many columns. Wider blocks pass over those less
 * often, but spend more on T and on their own panel. */
INLINE int64_t block_width(int64_t sides) {
    /* A large team shares a product well only if it has a whole chain's worth of rows or terms. */
    if (sides >= 3072) return WIDEST_BLOCK;
    int64_t reals = sides * PARTS;
    if (reals >= 2048) return 128;
    if (reals >= 768) return 96;
    return reals >= 256 ? 64 : 32;
}

/* ---- Tall panels ---- */

enum {
    /* A panel of more scalars than this does not stay in the L2 cache, and is cut into parts. */
    TALL_AREA = (1 << 20) / SCALAR_BYTES,
    /* A wider one is halved first, since the parts double the arithmetic. */
    TALL_COLUMNS = 64 / PARTS,
    /* A part's narrow block fits in the L1 cache. */
    PART_ROWS = 4096 / REAL_BYTES,
    /* The stack of the parts' triangles is factored by one thread, so it must be far shorter. */
    PART_ROWS_PER_COLUMN = 16,

    /* A well-conditioned panel sums X^H X in at most this many parts, which are added in order.
     * Each adds its own in pieces of SUMMED_ROWS, whose block leaves room in the L1 cache. */
    MOST_SUMMED_PARTS = 64,
    SUMMED_ROWS = PART_ROWS / 2,
    /* A panel is well conditioned if that loses at most three bits more than a dot product of two
     * of its columns does. Columns of uniform numbers from 0 to 1 reach about 5. */
    MOST_MAGNIFICATION = 8,
};

/* Whether a panel is so much taller than wide that it is worth trying as a well-conditioned one. */
INLINE bool is_slender(int64_t rows, int64_t columns) {
    /* With fewer rows, the triangles would take as long as the passes save. */
    enum { FEWEST_ROWS = 1024 };
    return columns <= TALL_COLUMNS && rows >= max(FEWEST_ROWS, PART_ROWS_PER_COLUMN * columns);
}

/* ---- Least squares ----
 *
 * As in LAPACK, A or B is scaled if its largest part is within 1 / eps of underflow or overflow.
 * The factor is a power of two. A tiny matrix takes ENLARGEMENT, which reaches from any number. A
 * huge one takes the mildest that will do, since it may have tiny columns too. */

#define SMALLEST_PLAIN BY_PRECISION(0x1p-103F, 0x1p-970)
#define ENLARGEMENT BY_PRECISION(0x1p48F, 0x1p106)

/* A NaN counts as in range. */
INLINE bool is_in_plain_range(real largest) {
    return !__builtin_isless(largest, SMALLEST_PLAIN) &&
           !__builtin_isgreater(largest, 1 / SMALLEST_PLAIN);
}
