/* larfg. A short reflector, as the QR algorithm wants by the million, takes no further call. Any
 * other is two calls of level 1. */
#include "kernel/qr/reflector.h"
#include "lapack/qr/bits.h"
#include "lapack/qr/reflectors.h"
#include "lapack/qr/vectors.h"

real norm_of(execution *e, int64_t length, out_vector x) {
    real norm = 0;
    if (length > 0) reduce_vector(e, NORM, length, x, x, &norm);
    return norm;
}

INLINE void scale_vector(execution *e, update_kind kind, const void *by, int64_t length,
                         out_vector x) {
    if (length > 0) update_vector(e, kind, by, length, x, x);
}

NOT_INLINE scalar find_by_norm(execution *e, scalar *alpha, int64_t length, out_vector x) {
    real norm = norm_of(e, length, x);
    if (norm == 0 && is_real_number(alpha)) return 0;
    real factor = 1;
    if (is_huge(*alpha) || is_huge(norm) || !is_ordinary(*alpha, norm * norm)) {
        factor = normalising_factor(*alpha, norm);
        scale_vector(e, IS_COMPLEX ? SCALE_BY_REAL : SCALE, &factor, length, x);
        norm = norm_of(e, length, x); /* A subnormal one had few digits. */
    }
    reflector h = reflector_for(times_real(*alpha, factor), norm * norm);
    scale_vector(e, SCALE, &h.scale, length, x);
    *alpha = h.beta / factor;
    return h.tau;
}

scalar find_reflector(execution *e, scalar *alpha, int64_t length, out_vector x) {
    if (length > SHORT_REFLECTOR || is_huge(*alpha)) return find_by_norm(e, alpha, length, x);
    real squares = 0;
    for (int64_t i = 0; i < length; i++) {
        if (is_huge(x.first[i * x.inc])) return find_by_norm(e, alpha, length, x);
        squares += squared_modulus(x.first[i * x.inc]);
    }
    if (!is_ordinary(*alpha, squares)) return find_by_norm(e, alpha, length, x);

    reflector h = reflector_for(*alpha, squares);
    for (int64_t i = 0; i < length; i++)
        x.first[i * x.inc] = plain_product(x.first[i * x.inc], h.scale);
    /* This form of tau need not wait for the pivot. */
    scalar tau = 1 - over_real(*alpha, h.beta);
    *alpha = h.beta;
    return tau;
}
