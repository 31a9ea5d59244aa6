/* A = Q R and A = L Q, and forming their Q. */
#include "api/lapack/reflectors.h"

typedef struct {
    call call;

    bool rowwise;

    int64_t m, n, k, lda, lwork;
    scalar *a, *work;
    const scalar *tau;
    blas_int *info;
    struct {
        int m, n, k, a, lda, tau, lwork;
    } at;
} geqrf_arguments;

INLINE bool check_operands(const geqrf_arguments *p, int64_t count) {
    footprint a = matrix_footprint("a", p->a, p->m, p->n, p->lda);
    return has_output(p->call, a) &&
           has_apart(p->call, a, vector_footprint("tau", p->tau, count, 1));
}

INLINE int64_t least_work(const geqrf_arguments *p) {
    return p->m == 0 || p->n == 0 ? 1 : p->rowwise ? p->m : p->n;
}

INLINE tsr_status geqrf(const geqrf_arguments *p) {
    call c = p->call;
    if (!(CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_LEADING(p, lda, "m", p->m) &&
          CHECK_WORKSPACE(p, least_work(p)) && check_operands(p, min(p->m, p->n))))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;

    if (!is_query(c, p->lwork)) {
        dense a = dense_view(p->a, p->m, p->n, p->lda);
        if (p->rowwise)
            factor_lq(EXECUTION_OF(c.handle), a, (scalar *)p->tau);
        else
            factor_qr(EXECUTION_OF(c.handle), a, (scalar *)p->tau);
    }
    report_workspace(c, p->work, least_work(p),
                     block_of_work(p->rowwise ? p->m : p->n, QR_WORK_COLUMNS));
    return TSR_SUCCESS;
}

INLINE bool check_sizes_of_q(const geqrf_arguments *p) {
    if (!p->rowwise)
        return CHECK_SIZE(p, m) && CHECK_AT_MOST(p, n, "m", p->m) && CHECK_AT_MOST(p, k, "n", p->n);
    return CHECK_SIZE(p, m) &&
           (p->n >= p->m ||
            REFUSE(p->call, p->at.n, "n is %" PRId64 ", must be at least m = %" PRId64, p->n,
                   p->m)) &&
           CHECK_AT_MOST(p, k, "m", p->m);
}

INLINE tsr_status orgqr(const geqrf_arguments *p) {
    call c = p->call;
    if (!(check_sizes_of_q(p) && CHECK_LEADING(p, lda, "m", p->m) &&
          CHECK_WORKSPACE(p, least_work(p)) && check_operands(p, p->k)))
        return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;

    if (!is_query(c, p->lwork))
        form_q(EXECUTION_OF(c.handle), dense_view(p->a, p->m, p->n, p->lda), p->rowwise, p->k,
               p->tau);
    report_workspace(c, p->work, least_work(p),
                     block_of_work(p->rowwise ? p->m : p->n, QR_WORK_COLUMNS));
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS geqrf_arguments

// clang-format off
#define GEQRF(_) INT(_, m) INT(_, n)           OUT(_, a) INT(_, lda) OUT(_, tau)
#define ORGQR(_) INT(_, m) INT(_, n) INT(_, k) OUT(_, a) INT(_, lda) IN(_, tau)
// clang-format on

NATIVE_ENTRANCE(geqrf, GEQRF, geqrf, .rowwise = false)
FORTRAN_WITH_WORK(geqrf, GEQRF, geqrf, .rowwise = false)
NATIVE_ENTRANCE(gelqf, GEQRF, geqrf, .rowwise = true)
FORTRAN_WITH_WORK(gelqf, GEQRF, geqrf, .rowwise = true)
NATIVE_ENTRANCE(BY_DOMAIN(orgqr, ungqr), ORGQR, orgqr, .rowwise = false)
FORTRAN_WITH_WORK(BY_DOMAIN(orgqr, ungqr), ORGQR, orgqr, .rowwise = false)
NATIVE_ENTRANCE(BY_DOMAIN(orglq, unglq), ORGQR, orgqr, .rowwise = true)
FORTRAN_WITH_WORK(BY_DOMAIN(orglq, unglq), ORGQR, orgqr, .rowwise = true)
