/* z = alpha op(A) x + beta y, with A general, symmetric or Hermitian, in any storage. */
#include "api/batch.h"
#include "api/signature.h"

INLINE tsr_status gemv(arguments *p) {
    call c = p->call;
    bool general = p->structure == GENERAL;
    bool into = p->at.z;
    if (!into) {
        p->z = p->y;
        p->incz = p->incy;
    }
    if (general && by_rows(c)) {
        SWAP(p->m, p->n);
        SWAP(p->kl, p->ku);
    }
    if (!(check_flags(p) && check_sizes(p) && check_lda(p) && check_increments(p)))
        return TSR_INVALID_ARGUMENT;
    if (rows_of_a(p) == 0 || p->n == 0 || is_empty_batch(p)) return TSR_SUCCESS;
    if (!check_factors(p)) return TSR_INVALID_ARGUMENT;

    bool reads_a = !alpha_is_zero(p);
    bool z_is_y = p->z == p->y && p->incz == p->incy;
    if (!reads_a && z_is_y && beta_is(p, 1)) return TSR_SUCCESS;

    bool transposed = general && transposes(p->trans) != by_rows(c);
    int64_t x_length = transposed ? rows_of_a(p) : p->n;
    int64_t y_length = transposed ? p->n : rows_of_a(p);
    footprint x = vector_footprint("x", p->x, x_length, p->incx);
    footprint output = vector_footprint(into ? "z" : "y", p->z, y_length, p->incz);
    if (is_native(p) &&
        !(check_operand(c, output) &&
          (!reads_a ||
           (check_input(c, footprint_of_a(p), into, output) && check_input(c, x, into, output))) &&
          (z_is_y || beta_is(p, 0) ||
           check_input(c, vector_footprint("y", p->y, y_length, p->incy), into, output))))
        return TSR_INVALID_ARGUMENT;

    matrix a = view_of_a(p, reads_a);
    a.transposed = transposed;
    a.conjugated = p->structure == HERMITIAN ? by_rows(c) : conjugates(p->trans);
    in_vector terms = reading(p->x, reads_a ? x_length : 1, p->incx);
    in_vector y = reading(p->y, y_length, p->incy);
    out_vector z = writing((scalar *)p->z, y_length, p->incz);
    matvec product = {rows_of_a(p), p->n, a, terms, y, z, p->alpha, p->beta, c.name};
    if (!is_batch(p)) return RUN(c, matvec, &product);
    batch_operand all[] = {BATCH_OPERAND(p, a, footprint_of_a(p), input_if(reads_a)),
                           BATCH_OPERAND(p, x, x, input_if(reads_a)),
                           BATCH_OPERAND(p, y, output, OUTPUT)};
    if (!check_members(c, p->count, all, 3)) return TSR_INVALID_ARGUMENT;
    matvec_members members = {p->count, spread_of(&all[0], p->count, a.base),
                              spread_of(&all[1], p->count, terms.first),
                              spread_of(&all[2], p->count, z.first)};
    if (p->listed) product.a.base = product.x.first = product.y.first = product.z.first = NULL;
    return RUN(c, matvec_batch, &product, &members);
}

NOT_INLINE tsr_status gemv_batch(arguments *p) { return gemv(p); }

// clang-format off
#define ALPHA_A(_) FACTOR(_, alpha) MATRIX(_, IN, a)
#define X_BETA_Y(_, use) VECTOR(_, IN, x) FACTOR(_, beta) VECTOR(_, use, y)
#define GEMV(_) TRANS(_, trans) INT(_, m) INT(_, n) ALPHA_A(_) X_BETA_Y(_, OUT)
#define GBMV(_) TRANS(_, trans) INT(_, m) INT(_, n) INT(_, kl) INT(_, ku) ALPHA_A(_) \
                X_BETA_Y(_, OUT)
#define SYMV(_) UPLO(_, uplo) INT(_, n) ALPHA_A(_) X_BETA_Y(_, OUT)
#define SBMV(_) UPLO(_, uplo) INT(_, n) INT(_, k) ALPHA_A(_) X_BETA_Y(_, OUT)
#define SPMV(_) UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) IN(_, a) X_BETA_Y(_, OUT)
#define SYMV_INTO(_) UPLO(_, uplo) INT(_, n) ALPHA_A(_) X_BETA_Y(_, IN) VECTOR(_, OUT, z)
#define LISTS(_) FACTOR(_, alpha) MATRIX(_, INS, a) VECTOR(_, INS, x) FACTOR(_, beta) \
                 VECTOR(_, OUTS, y) INT(_, count)
#define STRIDES(_) FACTOR(_, alpha) MATRICES(_, IN, a) VECTORS(_, IN, x) FACTOR(_, beta) \
                   VECTORS(_, OUT, y) INT(_, count)
#define GEMV_LISTED(_)  TRANS(_, trans) INT(_, m) INT(_, n) LISTS(_)
#define GEMV_STRIDED(_) TRANS(_, trans) INT(_, m) INT(_, n) STRIDES(_)
#define SYMV_STRIDED(_) UPLO(_, uplo) INT(_, n) STRIDES(_)
// clang-format on

ENTRANCES(gemv, GEMV, gemv, .structure = GENERAL)
ENTRANCES(gbmv, GBMV, gemv, .structure = GENERAL, .form = BAND)
NATIVE_ENTRANCE(symv, SYMV, gemv, .structure = SYMMETRIC)
NATIVE_ENTRANCE(spmv, SPMV, gemv, .structure = SYMMETRIC, .form = PACKED)
NATIVE_ENTRANCE(gemv_batched, GEMV_LISTED, gemv_batch, .structure = GENERAL, .listed = true)
NATIVE_ENTRANCE(gemv_strided_batched, GEMV_STRIDED, gemv_batch, .structure = GENERAL)
NATIVE_ENTRANCE(symv_strided_batched, SYMV_STRIDED, gemv_batch, .structure = SYMMETRIC)
#if IS_COMPLEX
NATIVE_ENTRANCE(hemv_strided_batched, SYMV_STRIDED, gemv_batch, .structure = HERMITIAN)
ENTRANCES(hemv, SYMV, gemv, .structure = HERMITIAN)
ENTRANCES(hbmv, SBMV, gemv, .structure = HERMITIAN, .form = BAND)
ENTRANCES(hpmv, SPMV, gemv, .structure = HERMITIAN, .form = PACKED)
NATIVE_ENTRANCE(hemv_into, SYMV_INTO, gemv, .structure = HERMITIAN)
#else /* LAPACK owns the Fortran names of the complex symv and spmv. */
STANDARD_ENTRANCES(symv, SYMV, gemv, .structure = SYMMETRIC)
STANDARD_ENTRANCES(spmv, SPMV, gemv, .structure = SYMMETRIC, .form = PACKED)
ENTRANCES(sbmv, SBMV, gemv, .structure = SYMMETRIC, .form = BAND)
NATIVE_ENTRANCE(symv_into, SYMV_INTO, gemv, .structure = SYMMETRIC)
#endif
