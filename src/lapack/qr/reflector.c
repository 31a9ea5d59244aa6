/* larfg. A short reflector, as the QR algorithm wants by the million, takes no further call. Any
 * other is two calls of level 1. */
#include "kernel/qr/reflector.h"
#include "cpu/vector/vector.h"
#include "lapack/qr/bits.h"
#include "lapack/qr/reflectors.h"

real norm_of(execution *e, int64_t length, out_vector x) {
    in_vector input = {x.first, x.inc};
    real norm = 0;
    if (length > 0 && !reduce_at_once(NULL, NORM, length, input, input, &norm))
        cpu_reduce_vectors(e,
                           &(vector_reduction){
                               .kind = NORM, .n = length, .x = input, .y = input, .result = &norm});
    return norm;
}

INLINE void scale_vector(execution *e, update_kind kind, const void *by, int64_t length,
                         out_vector x) {
    if (length > 0 && !update_at_once(NULL, kind, length, x, x, by, NULL))
        cpu_update_vectors(
            e, &(vector_update){.kind = kind, .n = length, .x = x, .y = x, .alpha = by});
}

NOT_INLINE scalar find_by_norm(execution *e, scalar *alpha, int64_t length, out_vector x) {
    real norm = norm_of(e, length, x);
    if (norm == 0 && is_real_number(alpha)) return 0;
    real factor = 1;
    if (!is_ordinary(*alpha, norm * norm)) {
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
    if (length > SHORT_REFLECTOR) return find_by_norm(e, alpha, length, x);
    real squares = 0;
    for (int64_t i = 0; i < length; i++) squares += squared_modulus(x.first[i * x.inc]);
    if (!is_ordinary(*alpha, squares)) return find_by_norm(e, alpha, length, x);

    reflector h = reflector_for(*alpha, squares);
    for (int64_t i = 0; i < length; i++)
        x.first[i * x.inc] = plain_product(x.first[i * x.inc], h.scale);
    *alpha = h.beta;
    return h.tau;
}
