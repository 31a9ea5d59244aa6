/* The arguments of any level-2 or level-3 call, and the checks and views that routines share.
 * All of this is inlined into each entrance, where what the routine lacks folds away. */
#pragma once

#include "api/check.h"

typedef enum { FULL, BAND, PACKED, DIAGONALS } storage;

typedef struct {
    call call;

    /* What tells apart the routines that share one function. */
    storage form;
    structure structure;
    bool conjugates, adds_mirror, solves, packs;

    /* As the caller gave them, with the flags in their native values; 0 if there is none. */
    unsigned order, side, uplo, trans, transa, transb, diag;
    int64_t m, n, k, kl, ku, lda, ldb, ldc, incx, incy, incz;
    const scalar *alpha, *beta, *a, *b, *c, *x, *y, *z, *ap;
    bool real_alpha, real_beta; /* they then point at a real */

    /* A batch's. If it is `listed`, its operands above are really lists of pointers. */
    int64_t count, stride_a, stride_b, stride_c, stride_x, stride_y;
    bool listed;
    matmul *group_product; /* if a group is only to be viewed */
    matmul_members *group_members;
    int64_t members_before; /* in the earlier groups */

    /* Their positions in the Fortran routine, counted from 1; 0 if there is none. */
    struct {
        int order, side, uplo, trans, transa, transb, diag;
        int m, n, k, kl, ku, lda, ldb, ldc, incx, incy, incz, alpha, beta, a, b, c, x, y, z, ap;
        int count, stride_a, stride_b, stride_c, stride_x, stride_y;
    } at;
} arguments;

#define CHECK_FLAG(p, kind, name) check_flag((p)->call, (p)->at.name, #name, &(kind), (p)->name)
#define CHECK_SIZE(p, name) (!(p)->at.name || check_size((p)->call, (p)->at.name, #name, (p)->name))
#define CHECK_INCREMENT(p, name)                                                                   \
    (!(p)->at.name || check_increment((p)->call, (p)->at.name, #name, (p)->name))
#define CHECK_LEADING(p, name, rows_name, rows)                                                    \
    (spans((p)->name, rows) ||                                                                     \
     refuse_leading((p)->call, (p)->at.name, #name, (p)->name, rows_name, rows))

/* Two arguments trade places, and their positions go with them. */
#define TRADE(p, one, other)                                                                       \
    do {                                                                                           \
        SWAP((p)->one, (p)->other);                                                                \
        SWAP((p)->at.one, (p)->at.other);                                                          \
    } while (0)

/* Every routine takes its flags, its sizes and its increments in these orders. */

INLINE bool check_flags(const arguments *p) {
    return check_order(p->call) && CHECK_FLAG(p, SIDE, side) && CHECK_FLAG(p, UPLO, uplo) &&
           CHECK_FLAG(p, TRANS, trans) && CHECK_FLAG(p, TRANS, transa) &&
           CHECK_FLAG(p, TRANS, transb) && CHECK_FLAG(p, DIAG, diag);
}

INLINE bool check_sizes(const arguments *p) {
    return CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_SIZE(p, k) && CHECK_SIZE(p, kl) &&
           CHECK_SIZE(p, ku) && CHECK_SIZE(p, count);
}

INLINE bool check_increments(const arguments *p) {
    return CHECK_INCREMENT(p, incx) && CHECK_INCREMENT(p, incy) && CHECK_INCREMENT(p, incz);
}

INLINE bool is_batch(const arguments *p) { return p->at.count; }
INLINE bool is_empty_batch(const arguments *p) { return is_batch(p) && p->count == 0; }

INLINE bool is_native(const arguments *p) { return p->call.entrance == NATIVE; }

INLINE bool check_factors(const arguments *p) {
    return !is_native(p) || (check_pointer(p->call, "alpha", p->alpha) &&
                             (!p->at.beta || check_pointer(p->call, "beta", p->beta)));
}

INLINE bool factor_is(tsr_handle h, const scalar *factor, bool is_real, real value) {
    if (!is_real) return known_to_be(h, factor, value);
    return !(h && h->scalars_on_device) && *(const real *)factor == value;
}

INLINE bool alpha_is_zero(const arguments *p) {
    return factor_is(p->call.handle, p->alpha, p->real_alpha, 0);
}

INLINE bool beta_is(const arguments *p, real value) {
    return factor_is(p->call.handle, p->beta, p->real_beta, value);
}

INLINE bool transposes(unsigned trans) { return trans == TSR_TRANS || trans == TSR_CONJ_TRANS; }
INLINE bool conjugates(unsigned trans) { return IS_COMPLEX && trans >= TSR_CONJ_TRANS; }

/* The structured matrix of level 3 is on the other side of the transposes: (A B)^T = B^T A^T. */
INLINE bool is_on_left(const arguments *p) { return (p->side == TSR_LEFT) != by_rows(p->call); }

/* Every member is named: gcc would clear a view that left one out with a slow `rep stos`. */
INLINE matrix general_view(const scalar *base, int64_t ld, unsigned trans) {
    return (matrix){base, ld, .transposed = transposes(trans), .conjugated = conjugates(trans)};
}
