/* Blocks of reflectors: forming T, and applying them. The Fortran routines have no checks, and no
 * way to report one. As in LAPACK, any letter but F means backward, and any but N the adjoint. */
#include "api/lapack/reflectors.h"

static const flag_values values_of_tsr_direction = {
    .count = 2,
    .native_count = 2,
    .native_names = "TSR_FORWARD or TSR_BACKWARD",
    .letters = "FB",
    .place_of_letter = {LETTER('F', TSR_FORWARD), LETTER('B', TSR_BACKWARD)},
};

static const flag_values values_of_tsr_storage = {
    .count = 2,
    .native_count = 2,
    .native_names = "TSR_COLUMNWISE or TSR_ROWWISE",
    .letters = "CR",
    .place_of_letter = {LETTER('C', TSR_COLUMNWISE), LETTER('R', TSR_ROWWISE)},
};

typedef struct {
    call call;

    unsigned side, trans, direct, storev;
    int64_t m, n, k, ldv, ldt, ldc, ldwork;
    const scalar *v, *tau, *t;
    scalar *c, *work;
    struct {
        int side, trans, direct, storev, m, n, k, v, ldv, tau, t, ldt, c, ldc, work, ldwork;
    } at;
} larfb_arguments;

INLINE bool is_rowwise(const larfb_arguments *p) { return p->storev != TSR_COLUMNWISE; }

INLINE footprint footprint_of_v(const larfb_arguments *p, int64_t order) {
    return op_footprint("v", p->v, is_rowwise(p), order, p->k, p->ldv);
}

INLINE footprint footprint_of_t(const larfb_arguments *p) {
    return matrix_footprint("t", p->t, p->k, p->k, p->ldt);
}

INLINE bool has_v(const larfb_arguments *p, footprint output, int64_t order) {
    return has_apart(p->call, output, footprint_of_v(p, order));
}

INLINE bool check_block(const larfb_arguments *p, const char *order_name, int64_t order) {
    return CHECK_FLAG(p, tsr_direction, direct) && CHECK_FLAG(p, tsr_storage, storev) &&
           CHECK_SIZE(p, m) && CHECK_SIZE(p, n) && CHECK_AT_MOST(p, k, order_name, order) &&
           CHECK_LEADING(p, ldv, is_rowwise(p) ? "k" : order_name, footprint_of_v(p, order).run) &&
           CHECK_LEADING(p, ldt, "k", p->k);
}

INLINE reflectors reflectors_of(const larfb_arguments *p, int64_t order) {
    footprint v = footprint_of_v(p, order);
    reflectors r =
        stored_reflectors(dense_view(p->v, v.run, v.runs, p->ldv), is_rowwise(p), p->tau);
    r.backward = p->direct != TSR_FORWARD;
    return r;
}

INLINE bool check_larft(const larfb_arguments *p) {
    footprint t = footprint_of_t(p);
    return check_block(p, "n", p->n) && has_output(p->call, t) && has_v(p, t, p->n) &&
           has_apart(p->call, t, vector_footprint("tau", p->tau, p->k, 1));
}

INLINE tsr_status larft(const larfb_arguments *p) {
    call c = p->call;
    if (is_native(c) && !check_larft(p)) return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS || p->k <= 0 || p->k > p->n) return status;
    reflectors r = reflectors_of(p, p->n);
    form_block_factor(EXECUTION_OF(c.handle), &r, dense_view(p->t, p->k, p->k, p->ldt));
    return TSR_SUCCESS;
}

INLINE bool check_larfb(const larfb_arguments *p, int64_t order) {
    footprint c = matrix_footprint("c", p->c, p->m, p->n, p->ldc);
    return CHECK_FLAG(p, tsr_side, side) && CHECK_ADJOINT(p) &&
           check_block(p, p->side == TSR_LEFT ? "m" : "n", order) &&
           CHECK_LEADING(p, ldc, "m", p->m) &&
           (p->k == 0 || (has_output(p->call, c) && has_v(p, c, order) &&
                          has_apart(p->call, c, footprint_of_t(p))));
}

INLINE tsr_status larfb(const larfb_arguments *p) {
    call c = p->call;
    int64_t order = p->side == TSR_LEFT ? p->m : p->n;
    if (is_native(c) && !check_larfb(p, order)) return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS || min(p->m, p->n) <= 0 || p->k <= 0 || p->k > order) return status;

    reflectors r = reflectors_of(p, order);
    matrix t = as_input(dense_view(p->t, p->k, p->k, p->ldt));
    bool adjoint = p->trans != TSR_NO_TRANS;
    dense target = dense_view(p->c, p->m, p->n, p->ldc);
    if (p->side == TSR_LEFT)
        reflect_by_block(EXECUTION_OF(c.handle), &r, t, adjoint, as_it_lies(target));
    else
        reflect_by_block_from_right(EXECUTION_OF(c.handle), &r, t, adjoint, target);
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS larfb_arguments

// clang-format off
#define LAYOUT(_) _(FLAG, tsr_direction, direct) _(FLAG, tsr_storage, storev)
#define LARFT(_)  LAYOUT(_) INT(_, n) INT(_, k) IN(_, v) INT(_, ldv) IN(_, tau) OUT(_, t) INT(_, ldt)
#define LARFB(_)  SIDE(_, side) TRANS(_, trans) LAYOUT(_) INT(_, m) INT(_, n) INT(_, k) \
                  IN(_, v) INT(_, ldv) IN(_, t) INT(_, ldt) OUT(_, c) INT(_, ldc)
#define LARFB_WITH_WORK(_) LARFB(_) OUT(_, work) INT(_, ldwork)
// clang-format on

NATIVE_ENTRANCE(larft, LARFT, larft, )
FORTRAN_ENTRANCE(larft, LARFT, larft, )
NATIVE_ENTRANCE(larfb, LARFB, larfb, )
FORTRAN_ENTRANCE(larfb, LARFB_WITH_WORK, larfb, )
