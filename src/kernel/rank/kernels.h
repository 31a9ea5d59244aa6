/* The kernels of the rank updates: ger, syr, her, syr2, her2 and their packed forms.
 *
 * They go a column at a time: A(:, j) += x (alpha y[j]), and for a rank of two, y (alpha x[j]) as
 * well. Each element is updated on its own, by one formula, so no cut of the work changes a bit.
 *
 * No access is masked, because the next column's loads would wait for a masked store. A column's
 * ends are instead covered by registers that overlap their neighbours. With | for a register's
 * boundary in memory:
 *
 *     column    . a a a | a a a a | a a a a | a a . .
 *     head        h h h   h
 *     body                b b b b   b b b b
 *     tail                              t t   t t
 *
 * The head and the tail are worked out first, from the old values, and are stored last. So an
 * element that is stored twice gets the same value twice. A column that is shorter than a register
 * is a head and a tail of half a register, or of a quarter, and so on. */
#pragma once

#include "kernel/family.h"

typedef struct {
    /* Updates what A holds of `rows` and `columns`. x and y are contiguous stand-ins for the
     * update's own, indexed by row number. This y is read only if the update adds its mirror. */
    void (*update_rank)(const rank_update *update, const scalar *x, const scalar *y,
                        const range *rows, const range *columns);
    /* The whole update, an element at a time, with any increments. */
    void (*update_singly)(const rank_update *update);
} rank_kernels;

/* About how many elements A holds in so many of its rows: half of them, if it is a triangle. */
INLINE int64_t elements_updated(const rank_update *p, int64_t rows) {
    int halvings = has_mirror(&p->a) ? 1 : 0;
    return (rows * p->n) >> halvings;
}
