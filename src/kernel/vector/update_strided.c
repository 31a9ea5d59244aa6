/* Updates with any increments. A store for each element sets the pace, so nothing would be gained
 * by collecting elements in wide registers, and this file has 16-byte ones. The elements go
 * strictly in order, so x and y may overlap in any way. */
#include "simd/narrow.h"

#include "kernel/vector/formulas.h"
#include "simd/strided.h"

/* A turn of the loop takes this many elements. */
enum { TURN_ELEMENTS = 4 };

INLINE void update_all(update_kind kind, bool alpha_is_real, int64_t n, out_vector x, out_vector y,
                       const void *factors) {
    coefficients k = coefficients_of(kind, alpha_is_real, x.first, factors);
    if (kind == FILL) x = y; /* It is not read again, and a null pointer must not be moved. */
    int64_t x_step = step_of(x.inc);
    int64_t y_step = step_of(y.inc);
    for (uint64_t turns = (uint64_t)n / TURN_ELEMENTS; turns > 0; turns--) {
        /* A pointer and its step reach two elements, so the pointers move once for each pair. */
        UNROLLED (pair, TURN_ELEMENTS / 2) {
            update_piece(kind, &k, x.first, y.first, 1);
            update_piece(kind, &k, offset_by(x.first, x_step), offset_by(y.first, y_step), 1);
            x.first = advanced(x.first, 2 * x_step);
            y.first = advanced(y.first, 2 * y_step);
        }
    }
    UNROLLED (i, TURN_ELEMENTS - 1) {
        if (i == (n & (TURN_ELEMENTS - 1))) break;
        update_piece(kind, &k, offset_by(x.first, i * x_step), offset_by(y.first, i * y_step), 1);
    }
}

INLINE void update_strided(update_kind kind, int64_t n, out_vector x, out_vector y,
                           const void *factors) {
    assert(n >= 1);
    if (has_complex_alpha(kind, factors))
        update_all(kind, false, n, x, y, factors);
    else
        update_all(kind, true, n, x, y, factors);
}

#define DEFINE_UPDATE(kind)                                                                        \
    void PER_ISA(strided_##kind)(int64_t n, out_vector x, out_vector y, const void *factors) {     \
        update_strided(kind, n, x, y, factors);                                                    \
    }
EACH_UPDATE(DEFINE_UPDATE)
