/* The finish kernel, inline: a small product cannot afford another call. */
#pragma once

#include "kernel/arithmetic.h"
#include "kernel/matvec/kernels.h"

INLINE vec sum_at(int64_t i, int64_t count, const scalar *first, const scalar *second) {
    vec sum = v_load_first(first + i, count);
    return v_settle_zero(second ? sum + v_load_first(second + i, count) : sum);
}

INLINE void finish(int64_t count, const scalar *first, const scalar *second, const scalar *alpha,
                   const scalar *beta, const scalar *y, scalar *z) {
    int64_t rest = count & (VEC - 1);
    int64_t whole = count - rest;
    if (!alpha) {
        for (int64_t i = 0; i < whole; i += VEC) v_store(z + i, sum_at(i, VEC, first, second));
        if (rest) v_store_first(z + whole, sum_at(whole, rest, first, second), rest);
        return;
    }
    update u = update_with(alpha, beta);
    if (!u.reads) y = z; /* it may be null */
    for (int64_t i = 0; i < whole; i += VEC)
        v_store(z + i, updated(&u, sum_at(i, VEC, first, second), y + i, VEC));
    if (rest)
        v_store_first(z + whole, updated(&u, sum_at(whole, rest, first, second), y + whole, rest),
                      rest);
}

/* The same step, for sums that are still in registers. */
typedef struct {
    update by;
    bool updates; /* there is an alpha */
    const scalar *y;
    scalar *z;
} ending;

INLINE ending ending_of(const matvec *p) {
    if (!p->alpha) return (ending){.y = p->z.first, .z = p->z.first};
    update by = update_with(p->alpha, p->beta);
    return (ending){by, true, by.reads ? p->y.first : p->z.first, p->z.first};
}

INLINE vec result_at(const ending *e, vec sum, int64_t i, int64_t count) {
    sum = v_settle_zero(sum);
    return e->updates ? updated(&e->by, sum, e->y + i, count) : sum;
}

INLINE void store_result(const ending *e, vec sum, int64_t i, int64_t count) {
    v_store_first(e->z + i, result_at(e, sum, i, count), count);
}
