/* QR and LQ, and least squares. reflectors.h has the routines that apply Q. */
#pragma once

#include "lapack/qr/reflectors.h"

/* QR, however A lies. tau gets one scalar for each row or each column, whichever are fewer. */
void factor_oriented(execution *e, const oriented *a, scalar *tau) PER_TYPE(factor_oriented);

/* geqrf. */
INLINE void factor_qr(execution *e, dense a, scalar *tau) {
    oriented view = as_it_lies(a);
    factor_oriented(e, &view, tau);
}

/* gelqf. Its reflectors are those of A^H, which are the conjugates of those of A^T. It stores each
 * v conjugated once more. */
INLINE void factor_lq(execution *e, dense a, scalar *tau) {
    oriented view = turned(as_it_lies(a));
    factor_oriented(e, &view, tau);
    if (IS_COMPLEX)
        for (int64_t j = 0; j < min(a.rows, a.columns); j++) tau[j] = conjugate_if(true, tau[j]);
}

/* orgqr, or with `rowwise` orglq, from the first `count` reflectors of a. */
void form_q(execution *e, dense a, bool rowwise, int64_t count, const scalar *tau) PER_TYPE(form_q);

/* gels, with op(A) = A^H if `adjoint`. `sides` has as many rows as the longer side of a. */
failed_step solve_least_squares(execution *e, dense a, bool adjoint, dense sides)
    PER_TYPE(solve_least_squares);
