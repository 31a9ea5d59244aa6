/* LU with partial pivoting: getrf, getrs, gesv, getri and laswp. */
#include "lapack/lu/lu.h"
#include "api/lapack/lapack.h"

typedef struct {
    call call;

    unsigned trans;
    int64_t m, n, nrhs, lda, ldb, k1, k2, incx, lwork;
    const scalar *a;
    scalar *b, *work;
    const blas_int *ipiv;
    blas_int *info;
    struct {
        int trans, m, n, nrhs, lda, ldb, k1, k2, incx, lwork, a, b, ipiv, info;
    } at;
} lu_arguments;

/* ---- What only a native call checks ---- */

INLINE bool has_a(const lu_arguments *p, int64_t rows) {
    return check_matrix(p->call, "a", p->a, rows, p->n, p->lda) &&
           (rows == 0 || p->n == 0 || has_pointer(p->call, "ipiv", p->ipiv));
}

INLINE bool has_b(const lu_arguments *p) {
    if (!is_native(p->call) || p->n == 0 || p->nrhs == 0) return true;
    footprint b = matrix_footprint("b", p->b, p->n, p->nrhs, p->ldb);
    return check_operand(p->call, b) &&
           check_apart(p->call, b, matrix_footprint("a", p->a, p->n, p->n, p->lda));
}

INLINE bool check_pivot(const lu_arguments *p, int64_t place, const char *limit_name,
                        int64_t limit) {
    int64_t row = p->ipiv[place];
    return (row >= 1 && row <= limit) ||
           REFUSE(p->call, NO_POSITION,
                  "ipiv[%" PRId64 "] is %" PRId64 ", must be from 1 to %s = %" PRId64, place, row,
                  limit_name, limit);
}

INLINE bool has_pivots_in_range(const lu_arguments *p) {
    for (int64_t k = 0; is_native(p->call) && k < p->n; k++)
        if (!check_pivot(p, k, "n", p->n)) return false;
    return true;
}

/* ---- The routines ---- */

INLINE tsr_status getrf(const lu_arguments *p) {
    call c = p->call;
    if (!(CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_LEADING(p, lda, "m", p->m) &&
          check_fits_index(c, "m", p->m) && has_a(p, p->m) && has_pointer(c, "info", p->info)))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    dense a = dense_view(p->a, p->m, p->n, p->lda);
    *p->info = (blas_int)lu_factor(EXECUTION_OF(c.handle), a, indices_view(p->ipiv));
    return TSR_SUCCESS;
}

INLINE bool check_system(const lu_arguments *p) {
    return CHECK_SIZE(p, n) && CHECK_SIZE(p, nrhs) && CHECK_LEADING(p, lda, "n", p->n) &&
           CHECK_LEADING(p, ldb, "n", p->n) && check_fits_index(p->call, "n", p->n);
}

INLINE tsr_status getrs(const lu_arguments *p) {
    if (!(CHECK_TRANS(p) && check_system(p))) return TSR_INVALID_ARGUMENT;
    if (p->n == 0 || p->nrhs == 0) return TSR_SUCCESS;
    if (!(has_a(p, p->n) && has_b(p))) return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(p->call);
    if (status != TSR_SUCCESS) return status;
    if (!has_pivots_in_range(p)) return TSR_INVALID_ARGUMENT;
    matrix factors = general_view(p->a, dense_view(p->a, p->n, p->n, p->lda).ld, p->trans);
    dense b = dense_view(p->b, p->n, p->nrhs, p->ldb);
    lu_solve(EXECUTION_OF(p->call.handle), &factors, indices_view(p->ipiv), b);
    return TSR_SUCCESS;
}

INLINE tsr_status gesv(const lu_arguments *p) {
    call c = p->call;
    if (!(check_system(p) && has_a(p, p->n) && has_b(p) && has_pointer(c, "info", p->info)))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    dense a = dense_view(p->a, p->n, p->n, p->lda);
    dense b = dense_view(p->b, p->n, p->nrhs, p->ldb);
    *p->info = (blas_int)lu_factor_and_solve(EXECUTION_OF(c.handle), a, indices_view(p->ipiv), b);
    return TSR_SUCCESS;
}

INLINE tsr_status getri(const lu_arguments *p) {
    call c = p->call;
    int64_t least_work = max(p->n, 1);
    if (!(CHECK_SIZE(p, n) && CHECK_LEADING(p, lda, "n", p->n) && CHECK_WORKSPACE(p, least_work) &&
          check_fits_index(c, "n", p->n) && has_a(p, p->n) && has_pointer(c, "info", p->info)))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    if (!has_pivots_in_range(p)) return TSR_INVALID_ARGUMENT;
    report_workspace(c, p->work, least_work, block_of_work(p->n, ELIMINATION_WORK_COLUMNS));
    if (is_query(c, p->lwork)) return TSR_SUCCESS;
    dense a = dense_view(p->a, p->n, p->n, p->lda);
    *p->info = (blas_int)lu_invert(EXECUTION_OF(c.handle), a, indices_view(p->ipiv));
    return TSR_SUCCESS;
}

/* The reference's laswp checks nothing. */
INLINE bool check_laswp(const lu_arguments *p) {
    return CHECK_SIZE(p, n) && CHECK_LEADING(p, lda, "k2", max(p->k2, 0)) &&
           (p->k1 >= 1 ||
            REFUSE(p->call, NO_POSITION, "k1 is %" PRId64 ", must be at least 1", p->k1));
}

/* laswp is not told how many rows A has. It reaches as far as the last that is exchanged. */
INLINE bool check_exchanges(const lu_arguments *p) {
    int64_t count = p->k2 - p->k1 + 1;
    if (!(check_fits_index(p->call, "k2", p->k2) && check_pointer(p->call, "ipiv", p->ipiv) &&
          check_operand(p->call, vector_footprint("ipiv", p->ipiv, count, p->incx))))
        return false;
    int64_t rows = p->k2;
    for (int64_t k = 0; k < count; k++) {
        int64_t place = p->k1 - 1 + (int64_t)(k * step_size(p->incx));
        if (!check_pivot(p, place, "lda", p->lda)) return false;
        rows = max(rows, p->ipiv[place]);
    }
    return check_matrix(p->call, "a", p->a, rows, p->n, p->lda);
}

INLINE tsr_status laswp(const lu_arguments *p) {
    call c = p->call;
    if (is_native(c) && !check_laswp(p)) return TSR_INVALID_ARGUMENT;
    if (p->n <= 0 || p->k2 < p->k1 || p->incx == 0) return TSR_SUCCESS;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    if (is_native(c) && !check_exchanges(p)) return TSR_INVALID_ARGUMENT;
    exchanges list = {.rows = {p->k1 - 1, p->k2},
                      .pivots = indices_view(p->ipiv + (p->k1 - 1)),
                      .stride = p->k2 > p->k1 ? (int64_t)step_size(p->incx) : 1,
                      .backwards = p->incx < 0};
    dense a = dense_view(p->a, p->k2, p->n, p->lda);
    exchange_rows(EXECUTION_OF(c.handle), &a, &list);
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS lu_arguments

// clang-format off
#define GETRF(_) INT(_, m) INT(_, n) OUT(_, a) INT(_, lda) INDICES_OUT(_, ipiv)
#define GETRS(_) TRANS(_, trans) INT(_, n) INT(_, nrhs) IN(_, a) INT(_, lda) INDICES_IN(_, ipiv) \
                 OUT(_, b) INT(_, ldb)
#define GESV(_)  INT(_, n) INT(_, nrhs) OUT(_, a) INT(_, lda) INDICES_OUT(_, ipiv) \
                 OUT(_, b) INT(_, ldb)
#define GETRI(_) INT(_, n) OUT(_, a) INT(_, lda) INDICES_IN(_, ipiv)
#define LASWP(_) INT(_, n) OUT(_, a) INT(_, lda) INT(_, k1) INT(_, k2) INDICES_IN(_, ipiv) \
                 INT(_, incx)

NATIVE_WITH_INFO(getrf, GETRF, getrf)
FORTRAN_WITH_INFO(getrf, GETRF, getrf)
NATIVE_ENTRANCE(getrs, GETRS, getrs)
FORTRAN_WITH_INFO(getrs, GETRS, getrs)
NATIVE_WITH_INFO(gesv, GESV, gesv)
FORTRAN_WITH_INFO(gesv, GESV, gesv)
NATIVE_WITH_INFO(getri, GETRI, getri)
FORTRAN_WITH_WORK(getri, GETRI, getri)
NATIVE_ENTRANCE(laswp, LASWP, laswp)
FORTRAN_ENTRANCE(laswp, LASWP, laswp)
// clang-format on
