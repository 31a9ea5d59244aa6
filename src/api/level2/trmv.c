/* y = op(A) x and x = inverse(op(A)) x, with A triangular, in any storage. y is x itself unless the
 * routine has one of its own. */
#include "api/batch.h"
#include "api/signature.h"
#include "api/storage.h"

typedef struct {
    call call;

    storage form;
    bool solves, has_y;
    batch_form batch;

    unsigned uplo, trans, diag;
    int64_t n, k, lda, incx, incy;
    int64_t count, stride_a, stride_x;
    const scalar *a, *x, *y;
    struct {
        int uplo, trans, diag, n, k, lda, incx, incy, count, stride_a, stride_x, a, x, y;
    } at;
} trmv_arguments;

INLINE bool check_trmv(const trmv_arguments *p, const stored_matrix *a) {
    return check_order(p->call) && CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_FLAG(p, tsr_op, trans) &&
           CHECK_FLAG(p, tsr_diag, diag) && CHECK_SIZE(p, n) && CHECK_SIZE(p, k) &&
           CHECK_SIZE(p, count) && check_lda(p->call, p->at.lda, a) && CHECK_INCREMENT(p, incx) &&
           CHECK_INCREMENT(p, incy);
}

/* Such a matrix holds nothing, so it is never read and may be null. */
INLINE bool is_identity(const stored_matrix *a) {
    bool is_band = a->form == BAND || a->form == DIAGONALS;
    return a->unit && (a->n == 1 || (is_band && a->k == 0));
}

/* The batches are strided products in place. */
INLINE tsr_status run_batch(const trmv_arguments *p, const stored_matrix *stored, footprint output,
                            const matvec *product) {
    batch_operand a =
        BATCH_OPERAND(p, a, footprint_of_stored("a", stored), input_if(!is_identity(stored)));
    batch_operand x = BATCH_OPERAND(p, x, output, OUTPUT);
    if (!check_members(p->call, p->count, OPERANDS(&a, &x))) return TSR_INVALID_ARGUMENT;
    matvec_members members = {.count = p->count,
                              .a = spread_of(&a, p->count, product->a.base),
                              .x = spread_of(&x, p->count, product->x.first),
                              .z = spread_of(&x, p->count, product->z.first)};
    return RUN(p->call, matvec_batch, product, &members);
}

INLINE tsr_status trmv(trmv_arguments *p) {
    call c = p->call;
    int64_t n = p->n;
    if (!p->has_y) {
        p->y = p->x;
        p->incy = p->incx;
    }
    stored_matrix stored = {.form = p->form,
                            .structure = TRIANGULAR,
                            .lower = stores_lower(c, p->uplo),
                            .unit = p->diag == TSR_UNIT,
                            .m = n,
                            .n = n,
                            .k = p->k,
                            .start = p->a,
                            .lda = p->lda};
    if (!check_trmv(p, &stored)) return TSR_INVALID_ARGUMENT;
    if (n == 0 || is_empty_batch(p->batch, p->count)) return TSR_SUCCESS;

    bool reads_a = !is_identity(&stored);
    footprint output = vector_footprint(p->has_y ? "y" : "x", p->y, n, p->incy);
    if (is_native(c)) {
        if (!check_operand(c, output)) return TSR_INVALID_ARGUMENT;
        if (reads_a && !check_input(c, footprint_of_stored("a", &stored), p->has_y, output))
            return TSR_INVALID_ARGUMENT;
        if (p->has_y && !check_input(c, vector_footprint("x", p->x, n, p->incx), true, output))
            return TSR_INVALID_ARGUMENT;
    }

    matrix a = view_of_stored(&stored, reads_a);
    a.transposed = transposes(p->trans) != by_rows(c);
    a.conjugated = conjugates(p->trans);
    out_vector result = writing((scalar *)p->y, n, p->incy);
    if (p->solves) {
        if (!reads_a) return TSR_SUCCESS;
        vector_solve system = {.n = n, .a = a, .x = result, .routine = c.name};
        return RUN(c, solve_vector, &system);
    }
    /* Every member is named: gcc would clear the rest with a slow `rep stos`. */
    matvec product = {.m = n,
                      .n = n,
                      .a = a,
                      .x = reading(p->x, n, p->incx),
                      .y = {NULL, 0},
                      .z = result,
                      .alpha = NULL,
                      .beta = NULL,
                      .routine = c.name};
    if (p->batch != NO_BATCH) return run_batch(p, &stored, output, &product);
    return RUN(c, matvec, &product);
}

/* The batches share one copy of the code. */
NOT_INLINE tsr_status trmv_batch(trmv_arguments *p) { return trmv(p); }

#define FAMILY_ARGUMENTS trmv_arguments

// clang-format off
#define TRIANGLE(_) UPLO(_, uplo) TRANS(_, trans) DIAG(_, diag) INT(_, n)
#define TRMV(_) TRIANGLE(_) IN(_, a) INT(_, lda) OUT(_, x) INT(_, incx)
#define TBMV(_) TRIANGLE(_) INT(_, k) IN(_, a) INT(_, lda) OUT(_, x) INT(_, incx)
#define TPMV(_) TRIANGLE(_) IN(_, a) OUT(_, x) INT(_, incx)

#define TRMV_INTO(_)    TRIANGLE(_) IN(_, a) INT(_, lda) IN(_, x) INT(_, incx) \
                        OUT(_, y) INT(_, incy)
#define TBMV_INTO(_)    TRIANGLE(_) INT(_, k) IN(_, a) INT(_, lda) IN(_, x) INT(_, incx) \
                        OUT(_, y) INT(_, incy)
#define TRMV_STRIDED(_) TRIANGLE(_) IN(_, a) INT(_, lda) INT(_, stride_a) \
                        OUT(_, x) INT(_, incx) INT(_, stride_x) INT(_, count)
#define TBMV_STRIDED(_) TRIANGLE(_) INT(_, k) IN(_, a) INT(_, lda) INT(_, stride_a) \
                        OUT(_, x) INT(_, incx) INT(_, stride_x) INT(_, count)

ENTRANCES(trmv, TRMV, trmv, .form = FULL)
ENTRANCES(tbmv, TBMV, trmv, .form = BAND)
ENTRANCES(tpmv, TPMV, trmv, .form = PACKED)
ENTRANCES(trsv, TRMV, trmv, .form = FULL, .solves = true)
ENTRANCES(tbsv, TBMV, trmv, .form = BAND, .solves = true)
ENTRANCES(tpsv, TPMV, trmv, .form = PACKED, .solves = true)
NATIVE_ENTRANCE(trmv_into, TRMV_INTO, trmv, .form = FULL, .has_y = true)
NATIVE_ENTRANCE(tbmv_into, TBMV_INTO, trmv, .form = BAND, .has_y = true)
NATIVE_ENTRANCE(tbmv_dia, TBMV_INTO, trmv, .form = DIAGONALS, .has_y = true)
NATIVE_ENTRANCE(trmv_strided_batched, TRMV_STRIDED, trmv_batch,
                .form = FULL, .batch = STRIDED_BATCH)
NATIVE_ENTRANCE(tbmv_strided_batched, TBMV_STRIDED, trmv_batch,
                .form = BAND, .batch = STRIDED_BATCH)
// clang-format on
