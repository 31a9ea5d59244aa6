/* One narrow block of reflectors, which kernel/qr/kernels.h pictures. */
#pragma once

#include "lapack/qr/methods.h"

INLINE size_t bytes_of_block(int64_t order) {
    assert(order <= NARROW_ROWS);
    return sizeof(narrow_block) + divide_up(order, LINE) * TILE * sizeof(scalar);
}

INLINE bool is_narrow_block(const reflectors *r) {
    return r->count <= NARROW && r->order <= NARROW_ROWS && !r->backward;
}

/* Copies all the columns of V as they are, the head's other half included. */
void pack_block(const reflectors *r, narrow_block *b) PER_TYPE(pack_narrow_block);

/* Makes the block of some forward reflectors, ready to be applied. */
void prepare_block(const reflectors *all, range own, bool adjoint, narrow_block *b)
    PER_TYPE(prepare_narrow_block);

/* Factors some columns of A, from the diagonal down. If it `is_applied`, their block is then ready
 * to apply its adjoint. */
void factor_block(const oriented *a, range own, scalar *tau, bool is_applied, narrow_block *b)
    PER_TYPE(factor_narrow_block);

/* Applies the block to some columns of C, from row i down. */
INLINE void apply_block(const narrow_block *b, oriented c, int64_t i, range columns) {
    if (length_of(columns) == 0) return;
    oriented own = columns_below(c, i, columns);
    active_qr_kernels()->reflect_narrow(b, &own);
}

/* The same for all of C, which threads share if that repays them. */
void apply_block_on_team(execution *e, const narrow_block *b, oriented c)
    PER_TYPE(apply_narrow_block_on_team);

/* The threads for applying so many reflectors to C, block by block. Threads that shared a
 * transposed C would pass the cache lines at their borders to and fro for every block. */
INLINE int threads_for_blocks(execution *e, oriented c, int64_t count) {
    /* With less, a second core would spend its time on fetching its share of C. */
    enum { SHORTEST_SHARED_NS = 150000 };
    int64_t nanoseconds = time_to_reflect(c.rows, count, c.columns);
    return c.transposed || nanoseconds < SHORTEST_SHARED_NS ? 1
                                                            : tsri_threads_worth(e, nanoseconds);
}
