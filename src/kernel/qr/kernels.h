/* The kernels of QR, for the work that is too small or too thin for level 3.
 *
 * A small matrix is copied so that vectors run along its rows (small.c). A reflector's dot products
 * with all the columns are then one chain of multiply-adds down the rows, with nothing to fold.
 *
 * Any other has its reflectors found NARROW at a time, in a copy that is packed into tiles:
 *
 *      the block                  C
 *     +---------+             +---+---+---+
 *     | 1       |  a line     |   |   |   |
 *     | v 1     |  of rows    |   |   |   |
 *     | v v 1   |             |   |   |   |
 *     +---------+             |   |   |   |
 *     | v v v v |             |   |   |   |
 *     | v v v v |             +---+---+---+
 *     | 0 0 0 0 |
 *     +---------+
 *
 * leaf.c finds the reflectors. One pass down the tiles applies a reflector, and takes the dot
 * products that the next one needs. narrow.c applies the block to a few columns of C at a time,
 * while they are in the L1 cache: W = V^H C, and then C = C - V (T W). W stays in registers in each
 * of those passes. across.c does the same to a transposed C.
 *
 * A dot product down the tiles keeps a line of running sums, which are folded by halves. */
#pragma once

#include "kernel/family.h"
#include "lapack/qr/bits.h"
#include "lapack/qr/oriented.h"

typedef struct {
    int64_t rows, columns;
    /* Each row has zeros after its last column, up to the end of a vector. */
    _Alignas(CACHE_LINE_BYTES) scalar row[SMALL_QR_ORDER][SMALL_QR_ORDER];
} small_matrix;

enum { TILE = NARROW * LINE };
_Static_assert((int)NARROW <= (int)LINE, "the head of a block must lie in its first tile");

typedef struct {
    int64_t order;
    int count;    /* from 1 to NARROW, and at most the order */
    real largest; /* the largest_part that was packed */
    /* Column j of V^H V, on one side of the diagonal, and of op(T). */
    _Alignas(CACHE_LINE_BYTES) scalar products[NARROW][LINE];
    scalar factor[NARROW][LINE];
    /* Element (i, j) is at place_of_row(i) + j * LINE. Zeros fill the last tile and the
     * spare columns. */
    scalar tiles[];
} narrow_block;

INLINE int64_t place_of_row(uint64_t i) { return (int64_t)(i / LINE * TILE + i % LINE); }
INLINE int64_t tiles_in(const narrow_block *b) { return divide_up(b->order, LINE); }

/* T from the taus and V^H V. An upper T needs the products above the diagonal, and a lower one
 * those below. ldt is a multiple of LINE, and each line that holds a part of T is filled. */
typedef struct {
    int64_t count;
    bool lower;
    const scalar *tau, *products;
    scalar *t;
    int64_t ld_products, ldt;
} factor_recurrence;

typedef struct {
    /* geqrf. Returns false, with `a` and tau spoilt, unless the matrix is ordinary (bits.h). */
    bool (*factor_small)(small_matrix *a, scalar *tau);
    /* C = H(j) C for each of `count` forward reflectors, from the first or from the last. */
    void (*reflect_small)(const matrix *v, int64_t count, const scalar *tau, bool ascending,
                          small_matrix *c);

    /* Copy the block's own rows and columns from a plain matrix, and back to one. The first sets
     * `largest`. */
    void (*pack_narrow)(const scalar *from, int64_t ld, narrow_block *b);
    void (*unpack_narrow)(const narrow_block *b, scalar *to, int64_t ld);
    /* geqrf, on the tiles. */
    void (*factor_narrow)(narrow_block *b, scalar *tau);
    /* Writes the ones and zeros of the head, the products and op(T), so that it can be applied.
     * With `adjoint`, the taus must be conjugated already, and the products are the lower ones. */
    void (*complete_narrow)(narrow_block *b, const scalar *tau, bool adjoint);
    /* Writes the ones and zeros alone, and clears `factor`, for a caller that has T. */
    void (*complete_head)(narrow_block *b);
    /* C = C - V op(T) V^H C */
    void (*reflect_narrow)(const narrow_block *b, const oriented *c);
    /* Writes C^H V. */
    void (*project_narrow)(const narrow_block *b, const oriented *c, scalar *to, int64_t ld);

    void (*find_factor)(const factor_recurrence *p);
    /* The largest magnitude of any real or imaginary part, or a NaN if there is one. */
    real (*largest_part)(const dense *a);
} qr_kernels;
