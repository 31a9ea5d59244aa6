/* Adding sums that were set aside to C, with the arithmetic of a register block's last step. */
#include "kernel/matmul/registers.h"

/* If the next column is `close`, a masked store's spare lanes would hold up its load. */
INLINE void deliver_vector(const update *u, const scalar *sums, scalar *c, int64_t count,
                           bool close) {
    vec sum = v_load_first(sums, count);
    if (u) sum = updated(u, sum, c, count);
    if (close)
        store_in_pieces(c, sum, count);
    else
        v_store_first(c, sum, count);
}

INLINE void deliver_with(const update *u, int64_t rows, int64_t columns, const scalar *sums,
                         int64_t ld, diagonal_range held, scalar *c, int64_t ldc) {
    for (int64_t j = 0; j < columns; j++) {
        range own = rows_held(held, j, rows);
        int64_t i = own.begin;
        for (; i + VEC <= own.end; i += VEC) deliver_vector(u, sums + i, c + i, VEC, false);
        if (i < own.end) deliver_vector(u, sums + i, c + i, own.end - i, ldc < rows + VEC);
        sums += ld;
        c += ldc;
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
