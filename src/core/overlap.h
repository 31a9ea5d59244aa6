/* How the two vectors of an update lie to each other. */
#pragma once

#include "core/vector.h"

/* In bytes. */
INLINE uint64_t distance_between(const scalar *a, const scalar *b) {
    return a > b ? (uintptr_t)a - (uintptr_t)b : (uintptr_t)b - (uintptr_t)a;
}

INLINE uintptr_t lowest_byte(out_vector v, int64_t n) {
    return (uintptr_t)(v.inc < 0 ? v.first + (n - 1) * v.inc : v.first);
}

/* Just after the highest. */
INLINE uintptr_t end_byte(out_vector v, int64_t n) {
    return (uintptr_t)(v.inc > 0 ? v.first + (n - 1) * v.inc : v.first) + SCALAR_BYTES;
}

/* Whether the elements may be taken in any order, because no step of the update reads or writes
 * what another step writes. That holds for vectors that lie apart, for one vector given twice, and
 * for vectors that interleave at the same increment, as two rows of one matrix do. */
static inline bool is_order_free(const vector_update *u) {
    if (u->y.inc == 0 || (u->x.inc == 0 && stores_to_x(u->kind))) return false;
    if (end_byte(u->x, u->n) <= lowest_byte(u->y, u->n) ||
        end_byte(u->y, u->n) <= lowest_byte(u->x, u->n))
        return true;
    if (u->x.inc != u->y.inc) return false;
    uint64_t period = (uint64_t)max(u->y.inc, -u->y.inc) * SCALAR_BYTES;
    uint64_t offset = distance_between(u->x.first, u->y.first) % period;
    return u->x.first == u->y.first || (offset >= SCALAR_BYTES && offset <= period - SCALAR_BYTES);
}
