/* Adding sums that were set aside to C. */
#include "kernel/matmul/tile.h"

INLINE void deliver_vector(const update *u, const scalar *sums, scalar *c, int64_t count) {
    vec sum = v_load_first(sums, count);
    v_store_first(c, u ? updated(u, sum, c, count) : sum, count);
}

INLINE void deliver_with(const update *u, int64_t rows, int64_t columns, const scalar *sums,
                         int64_t ld, diagonal_range held, scalar *c, int64_t ldc) {
    for (int64_t j = 0; j < columns; j++, sums += ld, c += ldc) {
        int64_t i = max(j + held.begin, 0);
        int64_t end = min(j + held.end, rows);
        for (; i + VEC <= end; i += VEC) deliver_vector(u, sums + i, c + i, VEC);
        if (i < end) deliver_vector(u, sums + i, c + i, end - i);
    }
}

void PER_ISA(deliver)(int64_t rows, int64_t columns, const scalar *sums, int64_t ld,
                      diagonal_range held, const destination *to) {
    if (!to->alpha) {
        deliver_with(NULL, rows, columns, sums, ld, held, to->c, to->ldc);
        return;
    }
    update u = update_with(to->alpha, to->beta);
    deliver_with(&u, rows, columns, sums, ld, held, to->c, to->ldc);
}
