/* Finding one reflector. The Fortran routine has no checks, and no way to report one. */
#include "api/lapack/lapack.h"
#include "lapack/qr/reflectors.h"

typedef struct {
    call call;

    int64_t n, incx;
    scalar *alpha, *x, *tau;
    struct {
        int n, alpha, x, incx, tau;
    } at;
} larfg_arguments;

INLINE bool check_larfg(const larfg_arguments *p) {
    call c = p->call;
    footprint tau = vector_footprint("tau", p->tau, 1, 1);
    footprint alpha = vector_footprint("alpha", p->alpha, 1, 1);
    footprint x = vector_footprint("x", p->x, max(p->n, 1) - 1, p->incx);
    return CHECK_SIZE(p, n) &&
           (p->incx > 0 ||
            REFUSE(c, p->at.incx, "incx is %" PRId64 ", must be at least 1", p->incx)) &&
           check_operand(c, tau) && (p->n < 1 || check_input(c, alpha, true, tau)) &&
           (p->n < 2 || (check_input(c, x, true, tau) && check_apart(c, alpha, x)));
}

INLINE tsr_status larfg(const larfg_arguments *p) {
    call c = p->call;
    if (is_native(c) && !check_larfg(p)) return TSR_INVALID_ARGUMENT;
    tsr_status status = require_cpu(c);
    if (status != TSR_SUCCESS) return status;

    /* The order of x's elements does not matter, so Fortran's may run either way. */
    out_vector x = {p->x, p->n > 2 ? (int64_t)step_size(p->incx) : 1};
    *p->tau = p->n > 0 ? find_reflector(EXECUTION_OF(c.handle), p->alpha, p->n - 1, x) : 0;
    return TSR_SUCCESS;
}

#define FAMILY_ARGUMENTS larfg_arguments

#define LARFG(_) INT(_, n) OUT(_, alpha) OUT(_, x) INT(_, incx) OUT(_, tau)

NATIVE_ENTRANCE(larfg, LARFG, larfg, )
FORTRAN_ENTRANCE(larfg, LARFG, larfg, )
