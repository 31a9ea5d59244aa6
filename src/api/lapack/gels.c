/* Least squares, and the least solution of a wide system. */
#include "api/lapack/reflectors.h"

typedef struct {
    call call;

    unsigned trans;
    int64_t m, n, nrhs, lda, ldb, lwork;
    scalar *a, *b, *work;
    blas_int *info;
    struct {
        int trans, m, n, nrhs, a, lda, b, ldb, lwork;
    } at;
} gels_arguments;

INLINE bool check_gels(const gels_arguments *p) {
    return CHECK_ADJOINT(p) && CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_SIZE(p, nrhs) &&
           CHECK_LEADING(p, lda, "m", p->m) &&
           CHECK_LEADING(p, ldb, p->m >= p->n ? "m" : "n", max(p->m, p->n));
}

INLINE bool check_operands(const gels_arguments *p) {
    call c = p->call;
    footprint b = matrix_footprint("b", p->b, max(p->m, p->n), p->nrhs, p->ldb);
    return check_fits_index(c, p->m < p->n ? "m" : "n", min(p->m, p->n)) && has_output(c, b) &&
           has_apart(c, b, matrix_footprint("a", p->a, p->m, p->n, p->lda)) &&
           has_pointer(c, "info", p->info);
}

INLINE tsr_status gels(const gels_arguments *p) {
    call c = p->call;
    if (!check_gels(p) || !check_operands(p)) return TSR_INVALID_ARGUMENT;
    int64_t count = min(p->m, p->n);
    int64_t least_work = is_native(c) ? 1 : max(count + max(count, p->nrhs), 1);
    /* LAPACK does so even if lwork is too small. */
    report_workspace(c, p->work, least_work,
                     block_of_work(max(count, p->nrhs), QR_WORK_COLUMNS + 1));
    if (!CHECK_WORKSPACE(p, least_work)) return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS || is_query(c, p->lwork)) return status;

    *p->info = (blas_int)solve_least_squares(
        EXECUTION_OF(c.handle), dense_view(p->a, p->m, p->n, p->lda), p->trans != TSR_NO_TRANS,
        dense_view(p->b, max(p->m, p->n), p->nrhs, p->ldb));
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS gels_arguments

// clang-format off
#define GELS(_) TRANS(_, trans) INT(_, m) INT(_, n) INT(_, nrhs) \
                OUT(_, a) INT(_, lda) OUT(_, b) INT(_, ldb)
// clang-format on

NATIVE_WITH_INFO(gels, GELS, gels, )
FORTRAN_WITH_WORK(gels, GELS, gels, )
