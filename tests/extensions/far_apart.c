#include "far_apart.h"

enum { N = FAR_ORDER };

static float *at(float *matrix, int64_t i, int64_t j) { return matrix + i + j * FAR_LD; }

bool far_columns_are_right(tsr_handle h, float *memory) {
    /* They lie in each other's padding. */
    float *a = memory, *b = a + N, *c = b + N, *d = c + N, *packed = d + N;
    const float two = 2, one = 1, zero = 0;
    for (int i = 0; i < N * N; i++) *at(a, i % N, i / N) = (float)i;
    bool right =
        !tsr_sgeam(h, TSR_TRANS, TSR_NO_TRANS, N, N, &two, a, FAR_LD, &zero, NULL, N, b, FAR_LD) &&
        !tsr_sgeam(h, TSR_NO_TRANS, TSR_TRANS, N, N, &one, b, FAR_LD, &one, a, FAR_LD, b, FAR_LD) &&
        !tsr_sdgmm(h, TSR_RIGHT, N, N, b, FAR_LD, a, FAR_LD, c, FAR_LD) &&
        !tsr_strttp(h, TSR_LOWER, N, c, FAR_LD, packed) &&
        !tsr_stpttr(h, TSR_LOWER, N, packed, d, FAR_LD) && !tsr_synchronize(h);
    for (int j = 0; j < N; j++)
        for (int i = j; i < N; i++)
            right = right && *at(d, i, j) == 3 * *at(a, j, i) * *at(a, 0, j);
    return right;
}
