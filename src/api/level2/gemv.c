/* z = alpha op(A) x + beta y, with A general, symmetric or Hermitian, in any storage. z is y itself
 * unless the routine has one of its own. */
#include "api/batch.h"
#include "api/signature.h"
#include "api/storage.h"

typedef struct {
    call call;

    structure structure;
    storage form;
    bool has_z;
    batch_form batch;

    unsigned uplo, trans;
    int64_t m, n, k, kl, ku, lda, incx, incy, incz;
    int64_t count, stride_a, stride_x, stride_y;
    const scalar *alpha, *beta;
    const void *a, *x, *y, *z; /* scalars, or a batch's lists */
    struct {
        int uplo, trans, m, n, k, kl, ku, lda, incx, incy, incz;
        int count, stride_a, stride_x, stride_y, alpha, beta, a, x, y, z;
    } at;
} gemv_arguments;

INLINE stored_matrix matrix_of(const gemv_arguments *p) {
    bool general = p->structure == GENERAL;
    return (stored_matrix){.form = p->form,
                           .structure = p->structure,
                           .lower = !general && stores_lower(p->call, p->uplo),
                           .m = general ? p->m : p->n,
                           .n = p->n,
                           .kl = p->kl,
                           .ku = p->ku,
                           .k = p->k,
                           .start = p->a,
                           .lda = p->lda};
}

INLINE bool check_gemv(const gemv_arguments *p, const stored_matrix *a) {
    return check_order(p->call) && CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_FLAG(p, tsr_op, trans) &&
           CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_SIZE(p, k) && CHECK_SIZE(p, kl) &&
           CHECK_SIZE(p, ku) && CHECK_SIZE(p, count) && check_lda(p->call, p->at.lda, a) &&
           CHECK_INCREMENT(p, incx) && CHECK_INCREMENT(p, incy) && CHECK_INCREMENT(p, incz);
}

typedef struct {
    footprint a, x, y, z;
} gemv_footprints;

INLINE bool z_is_y(const gemv_arguments *p) { return p->z == p->y && p->incz == p->incy; }

INLINE bool check_operands(const gemv_arguments *p, const gemv_footprints *f, bool reads_a) {
    call c = p->call;
    if (!check_operand(c, f->z)) return false;
    if (reads_a && !(check_input(c, f->a, p->has_z, f->z) && check_input(c, f->x, p->has_z, f->z)))
        return false;
    return z_is_y(p) || known_to_be(c.handle, p->beta, 0) || check_input(c, f->y, p->has_z, f->z);
}

INLINE tsr_status run_batch(const gemv_arguments *p, const gemv_footprints *f, bool reads_a,
                            matvec *product) {
    batch_operand a = BATCH_OPERAND(p, a, f->a, input_if(reads_a));
    batch_operand x = BATCH_OPERAND(p, x, f->x, input_if(reads_a));
    batch_operand y = BATCH_OPERAND(p, y, f->z, OUTPUT);
    if (!check_members(p->call, p->count, OPERANDS(&a, &x, &y))) return TSR_INVALID_ARGUMENT;
    matvec_members members = {.count = p->count,
                              .a = spread_of(&a, p->count, product->a.base),
                              .x = spread_of(&x, p->count, product->x.first),
                              .z = spread_of(&y, p->count, product->z.first)};
    if (p->batch == LISTED_BATCH) {
        product->a.base = NULL;
        product->x.first = NULL;
        product->y.first = NULL;
        product->z.first = NULL;
    }
    return RUN(p->call, matvec_batch, product, &members);
}

INLINE tsr_status gemv(gemv_arguments *p) {
    call c = p->call;
    bool general = p->structure == GENERAL;
    if (!p->has_z) {
        p->z = p->y;
        p->incz = p->incy;
    }
    if (general && by_rows(c)) {
        SWAP(p->m, p->n);
        SWAP(p->kl, p->ku);
    }
    stored_matrix stored = matrix_of(p);
    if (!check_gemv(p, &stored)) return TSR_INVALID_ARGUMENT;
    if (stored.m == 0 || stored.n == 0 || is_empty_batch(p->batch, p->count)) return TSR_SUCCESS;
    if (!has_factors(c, p->alpha, p->beta)) return TSR_INVALID_ARGUMENT;
    p->alpha = factor_for_inputs(c.handle, p->alpha, p->a && p->x);
    p->beta = factor_for_inputs(c.handle, p->beta, p->y);
    bool reads_a = !known_to_be(c.handle, p->alpha, 0);
    if (!reads_a && z_is_y(p) && known_to_be(c.handle, p->beta, 1)) return TSR_SUCCESS;

    bool transposed = general && transposes(p->trans) != by_rows(c);
    int64_t x_length = transposed ? stored.m : stored.n;
    int64_t y_length = transposed ? stored.n : stored.m;
    gemv_footprints f = {.a = footprint_of_stored("a", &stored),
                         .x = vector_footprint("x", p->x, x_length, p->incx),
                         .y = vector_footprint("y", p->y, y_length, p->incy),
                         .z = vector_footprint(p->has_z ? "z" : "y", p->z, y_length, p->incz)};
    if (is_native(c) && !check_operands(p, &f, reads_a)) return TSR_INVALID_ARGUMENT;

    /* The transpose of a Hermitian matrix is its conjugate. */
    matrix a = view_of_stored(&stored, reads_a);
    a.transposed = transposed;
    a.conjugated = p->structure == HERMITIAN ? by_rows(c) : conjugates(p->trans);
    /* The extent of an x that is not read has not been checked, so its far end is not sought. */
    in_vector x = reading(p->x, reads_a ? x_length : 1, p->incx);
    in_vector y = reading(p->y, y_length, p->incy);
    out_vector z = writing((scalar *)p->z, y_length, p->incz);
    matvec product = {.m = stored.m,
                      .n = stored.n,
                      .a = a,
                      .x = x,
                      .y = y,
                      .z = z,
                      .alpha = p->alpha,
                      .beta = p->beta,
                      .routine = c.name};
    if (p->batch != NO_BATCH) return run_batch(p, &f, reads_a, &product);
    return RUN(c, matvec, &product);
}

/* The batches share one copy of the code. */
NOT_INLINE tsr_status gemv_batch(gemv_arguments *p) { return gemv(p); }

#define FAMILY_ARGUMENTS gemv_arguments

// clang-format off
#define GEMV(_) TRANS(_, trans) INT(_, m) INT(_, n) FACTOR(_, alpha) IN(_, a) INT(_, lda) \
                IN(_, x) INT(_, incx) FACTOR(_, beta) OUT(_, y) INT(_, incy)
#define GBMV(_) TRANS(_, trans) INT(_, m) INT(_, n) INT(_, kl) INT(_, ku) FACTOR(_, alpha) \
                IN(_, a) INT(_, lda) IN(_, x) INT(_, incx) FACTOR(_, beta) OUT(_, y) INT(_, incy)
#define SYMV(_) UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) IN(_, a) INT(_, lda) \
                IN(_, x) INT(_, incx) FACTOR(_, beta) OUT(_, y) INT(_, incy)
#define SBMV(_) UPLO(_, uplo) INT(_, n) INT(_, k) FACTOR(_, alpha) IN(_, a) INT(_, lda) \
                IN(_, x) INT(_, incx) FACTOR(_, beta) OUT(_, y) INT(_, incy)
#define SPMV(_) UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) IN(_, a) \
                IN(_, x) INT(_, incx) FACTOR(_, beta) OUT(_, y) INT(_, incy)

#define SYMV_INTO(_)    UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) IN(_, a) INT(_, lda) \
                        IN(_, x) INT(_, incx) FACTOR(_, beta) IN(_, y) INT(_, incy) \
                        OUT(_, z) INT(_, incz)
#define GEMV_LISTED(_)  TRANS(_, trans) INT(_, m) INT(_, n) FACTOR(_, alpha) INS(_, a) INT(_, lda) \
                        INS(_, x) INT(_, incx) FACTOR(_, beta) OUTS(_, y) INT(_, incy) INT(_, count)
#define STRIDED_TAIL(_) FACTOR(_, alpha) IN(_, a) INT(_, lda) INT(_, stride_a) \
                        IN(_, x) INT(_, incx) INT(_, stride_x) \
                        FACTOR(_, beta) OUT(_, y) INT(_, incy) INT(_, stride_y) INT(_, count)
#define GEMV_STRIDED(_) TRANS(_, trans) INT(_, m) INT(_, n) STRIDED_TAIL(_)
#define SYMV_STRIDED(_) UPLO(_, uplo) INT(_, n) STRIDED_TAIL(_)

ENTRANCES(gemv, GEMV, gemv, .structure = GENERAL)
ENTRANCES(gbmv, GBMV, gemv, .structure = GENERAL, .form = BAND)
NATIVE_ENTRANCE(symv, SYMV, gemv, .structure = SYMMETRIC)
NATIVE_ENTRANCE(spmv, SPMV, gemv, .structure = SYMMETRIC, .form = PACKED)
NATIVE_ENTRANCE(gemv_batched, GEMV_LISTED, gemv_batch, .structure = GENERAL, .batch = LISTED_BATCH)
NATIVE_ENTRANCE(gemv_strided_batched, GEMV_STRIDED, gemv_batch,
                .structure = GENERAL, .batch = STRIDED_BATCH)
NATIVE_ENTRANCE(symv_strided_batched, SYMV_STRIDED, gemv_batch,
                .structure = SYMMETRIC, .batch = STRIDED_BATCH)
#if IS_COMPLEX
ENTRANCES(hemv, SYMV, gemv, .structure = HERMITIAN)
ENTRANCES(hbmv, SBMV, gemv, .structure = HERMITIAN, .form = BAND)
ENTRANCES(hpmv, SPMV, gemv, .structure = HERMITIAN, .form = PACKED)
NATIVE_ENTRANCE(hemv_into, SYMV_INTO, gemv, .structure = HERMITIAN, .has_z = true)
NATIVE_ENTRANCE(hemv_strided_batched, SYMV_STRIDED, gemv_batch,
                .structure = HERMITIAN, .batch = STRIDED_BATCH)
#else /* LAPACK owns the Fortran names of the complex symv and spmv. */
STANDARD_ENTRANCES(symv, SYMV, gemv, .structure = SYMMETRIC)
STANDARD_ENTRANCES(spmv, SPMV, gemv, .structure = SYMMETRIC, .form = PACKED)
ENTRANCES(sbmv, SBMV, gemv, .structure = SYMMETRIC, .form = BAND)
NATIVE_ENTRANCE(symv_into, SYMV_INTO, gemv, .structure = SYMMETRIC, .has_z = true)
#endif
// clang-format on
