/* The size of a matrix, by which gels decides whether to scale it. */
#include "kernel/qr/sums.h"

real PER_ISA(largest_part)(const dense *a) {
    enum { CHAINS = 4 };
    ivec largest[CHAINS] = {{0}};
    for (int64_t j = 0; j < a->columns; j++) {
        const scalar *column = a->base + j * a->ld;
        int64_t i = 0;
        for (; i + CHAINS * VEC <= a->rows; i += CHAINS * VEC)
            UNROLLED (v, CHAINS)
                largest[v] = with_magnitudes(largest[v], v_load(column + i + v * VEC));
        for (; i < a->rows; i += VEC)
            largest[0] =
                with_magnitudes(largest[0], v_load_first(column + i, min(a->rows - i, VEC)));
    }
    UNROLLED (v, CHAINS) largest[0] = i_max(largest[0], largest[v]);
    return largest_lane(largest[0]);
}
