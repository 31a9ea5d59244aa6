/* Updates with any increments. A store for each element sets the pace, so nothing is gained by
 * collecting elements in wide registers, and in order they may overlap in any way. */
#include "simd/narrow.h"

#include "kernel/vector/formulas.h"
#include "simd/strided.h"

INLINE void update_strided(update_kind kind, bool real_alpha, int64_t n, out_vector x, out_vector y,
                           const void *factors) {
    coefficients k = coefficients_of(kind, real_alpha, x.first, factors);
    if (kind == FILL) x = y;
    int64_t x_step = step_of(x.inc), y_step = step_of(y.inc);
    for (uint64_t left = (uint64_t)n / 4; left; left--)
        UNROLLED (pair, 2) {
            update_piece(kind, &k, x.first, y.first, 1);
            update_piece(kind, &k, offset_by(x.first, x_step), offset_by(y.first, y_step), 1);
            x.first = advanced(x.first, 2 * x_step);
            y.first = advanced(y.first, 2 * y_step);
        }
    UNROLLED (i, 3) {
        if (i == (n & 3)) break;
        update_piece(kind, &k, offset_by(x.first, i * x_step), offset_by(y.first, i * y_step), 1);
    }
}

#define KERNEL(kind)                                                                               \
    void PER_ISA(strided_##kind)(int64_t n, out_vector x, out_vector y, const void *factors) {     \
        WITH_KIND_OF_ALPHA(update_strided, kind, factors, n, x, y);                                \
    }
EACH_UPDATE(KERNEL)
