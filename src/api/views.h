/* From checked arguments to the parts of a view (core/view.h). storage.h has level 2's matrix. */
#pragma once

#include "api/flags.h"

/* The caller passes a vector's lowest address. With a negative increment, element 0 is at the far
 * end. An input that is not read may be null. */
INLINE in_vector reading(const scalar *x, int64_t n, int64_t inc) {
    return (in_vector){inc < 0 && x ? x - (n - 1) * inc : x, inc};
}

INLINE out_vector writing(scalar *x, int64_t n, int64_t inc) {
    return (out_vector){inc < 0 ? x - (n - 1) * inc : x, inc};
}

/* op(X), for a matrix in full storage. */
INLINE matrix general_view(const scalar *base, int64_t ld, unsigned trans) {
    return (matrix){
        .base = base, .step = ld, .transposed = transposes(trans), .conjugated = conjugates(trans)};
}

/* known_to_be, for a factor that may be a real even in a complex routine. */
INLINE bool factor_is(tsr_handle h, const void *factor, bool is_real, real value) {
    if (!is_real || has_scalars_on_device(h)) return known_to_be(h, factor, value);
    return *(const real *)factor == value;
}
