/* A pivot's columns of L against a few sides. Each load of L serves several of them, in the passes
 * with which pivoted QR applies its reflectors. */
#include "kernel/indefinite/kernels.h"

#include "kernel/pivoted_qr/tails.h"

/* The sides from `first` on, as far as a batch holds them. */
INLINE tails batch_of_sides(const sides_step *s, int64_t first, scalar *columns[VEC]) {
    int count = (int)min(s->sides - first, VEC);
    for (int c = 0; c < count; c++) columns[c] = s->below + (first + c) * s->ldb;
    return (tails){.v = s->l.first,
                   .ld = s->l.step,
                   .reflectors = s->order,
                   .count = count,
                   .columns = columns,
                   .rows = {0, s->rows},
                   .conjugated = s->conjugated};
}

INLINE scalar *own_element(const sides_step *s, int row, int64_t side) {
    return s->own.first + row * s->own.step + side * s->ldb;
}

void PER_ISA(eliminate_in_sides)(const sides_step *s) {
    for (int64_t first = 0; first < s->sides; first += VEC) {
        scalar *columns[VEC];
        tails batch = batch_of_sides(s, first, columns);
        per_column minus_x[2];
        for (int t = 0; t < s->order; t++)
            for (int c = 0; c < batch.count; c++) minus_x[t].of[c] = -*own_element(s, t, first + c);
        PER_ISA(add_to_tails)(&batch, minus_x);
    }
}

void PER_ISA(substitute_in_sides)(const sides_step *s) {
    for (int64_t first = 0; first < s->sides; first += VEC) {
        scalar *columns[VEC];
        tails batch = batch_of_sides(s, first, columns);
        per_column dots[REFLECTOR_GROUP];
        PER_ISA(dot_tails)(&batch, dots);
        for (int t = 0; t < s->order; t++)
            for (int c = 0; c < batch.count; c++) *own_element(s, t, first + c) -= dots[t].of[c];
    }
}
