/* Updates with any increments. A store for each element sets the pace, so nothing is gained by
 * collecting elements in wide registers, and in order they may overlap in any way. */
#include "simd/narrow.h"

#include "kernel/vector/formulas.h"

enum { GROUP = 4 }; /* elements to a turn of the loop */

INLINE void update_strided(update_kind kind, const vector_update *u) {
    coefficients k = coefficients_of(kind, u);
    int64_t n = u->n;
    out_vector y = u->y;
    out_vector x = kind == FILL ? y : u->x;
    for (; n > GROUP; n -= GROUP, x.first += GROUP * x.inc, y.first += GROUP * y.inc)
        UNROLLED (i, GROUP) update_piece(kind, &k, x.first + i * x.inc, y.first + i * y.inc, 1);
    UNROLLED (i, GROUP) {
        update_piece(kind, &k, x.first + i * x.inc, y.first + i * y.inc, 1);
        if (i + 1 == n) break;
    }
}

#define KERNEL(kind)                                                                               \
    void PER_ISA(strided_##kind)(const vector_update *u) { update_strided(kind, u); }
EACH_UPDATE(KERNEL)
