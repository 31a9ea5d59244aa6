/* C = op(Q) C or C op(Q), with the Q of geqrf or of gelqf. */
#include "api/lapack/reflectors.h"

typedef struct {
    call call;

    bool rowwise;

    unsigned side, trans;
    int64_t m, n, k, lda, ldc, lwork;
    const scalar *a, *tau;
    scalar *c, *work;
    blas_int *info;
    struct {
        int side, trans, m, n, k, a, lda, tau, c, ldc, lwork;
    } at;
} ormqr_arguments;

INLINE int64_t order_of_q(const ormqr_arguments *p) { return p->side == TSR_LEFT ? p->m : p->n; }

INLINE int64_t least_work(const ormqr_arguments *p) {
    return max(p->side == TSR_LEFT ? p->n : p->m, 1);
}

/* The reference keeps its largest T beside the block. */
INLINE int64_t customary_work(const ormqr_arguments *p) {
    enum { ROOM_FOR_T = 65 * 64 };
    return block_of_work(least_work(p), QR_WORK_COLUMNS) + ROOM_FOR_T;
}

INLINE footprint footprint_of_a(const ormqr_arguments *p) {
    return op_footprint("a", p->a, p->rowwise, order_of_q(p), p->k, p->lda);
}

INLINE bool check_ormqr(const ormqr_arguments *p) {
    const char *order_name = p->side == TSR_LEFT ? "m" : "n";
    return CHECK_FLAG(p, tsr_side, side) && CHECK_ADJOINT(p) && CHECK_SIZE(p, m) &&
           CHECK_SIZE(p, n) && CHECK_AT_MOST(p, k, order_name, order_of_q(p)) &&
           CHECK_LEADING(p, lda, p->rowwise ? "k" : order_name, footprint_of_a(p).run) &&
           CHECK_LEADING(p, ldc, "m", p->m) && CHECK_WORKSPACE(p, least_work(p));
}

INLINE bool check_operands(const ormqr_arguments *p) {
    footprint c = matrix_footprint("c", p->c, p->m, p->n, p->ldc);
    return has_output(p->call, c) && has_apart(p->call, c, footprint_of_a(p)) &&
           has_apart(p->call, c, vector_footprint("tau", p->tau, p->k, 1));
}

INLINE void multiply_by_q(const ormqr_arguments *p) {
    footprint a = footprint_of_a(p);
    reflectors r = stored_reflectors(dense_view(p->a, a.run, a.runs, p->lda), p->rowwise, p->tau);
    /* gelqf's Q is the adjoint of the product of its reflectors. */
    bool adjoint = (p->trans != TSR_NO_TRANS) != p->rowwise;
    dense c = dense_view(p->c, p->m, p->n, p->ldc);
    if (p->side == TSR_LEFT)
        reflect(EXECUTION_OF(p->call.handle), &r, adjoint, as_it_lies(c));
    else
        reflect_from_right(EXECUTION_OF(p->call.handle), &r, adjoint, c);
}

INLINE tsr_status ormqr(const ormqr_arguments *p) {
    call c = p->call;
    if (!check_ormqr(p) || (p->k > 0 && !check_operands(p))) return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;
    if (!is_query(c, p->lwork)) multiply_by_q(p);
    report_workspace(c, p->work, least_work(p), customary_work(p));
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS ormqr_arguments

// clang-format off
#define ORMQR(_) SIDE(_, side) TRANS(_, trans) INT(_, m) INT(_, n) INT(_, k) \
                 IN(_, a) INT(_, lda) IN(_, tau) OUT(_, c) INT(_, ldc)
// clang-format on

NATIVE_ENTRANCE(BY_DOMAIN(ormqr, unmqr), ORMQR, ormqr, .rowwise = false)
FORTRAN_WITH_WORK(BY_DOMAIN(ormqr, unmqr), ORMQR, ormqr, .rowwise = false)
NATIVE_ENTRANCE(BY_DOMAIN(ormlq, unmlq), ORMQR, ormqr, .rowwise = true)
FORTRAN_WITH_WORK(BY_DOMAIN(ormlq, unmlq), ORMQR, ormqr, .rowwise = true)
