/* Solving a square on the diagonal, with its part of x in scalar registers. Rows r and columns c
 * count in the order in which their x are found. */
#pragma once

#include "kernel/solve/substitute.h"
#include "kernel/solve/system.h"

/* Each x is subtracted from the later rows as soon as it is found. A ragged square is taken as the
 * end of a whole one, so it skips its first steps. */
INLINE void solve_plain_square(bool lower, const linear_system *s, int64_t square) {
    const matrix *a = &s->a;
    int direction = lower ? 1 : -1;
    int64_t skipped = max((square + 1) * LINE - s->n, 0);
    int64_t origin = index_of(lower, s->n, square * LINE - skipped);
    scalar *x = s->x + origin;
    cursor column = cursor_at(a, index_of(lower, s->n, square * LINE));
    column.at += origin;

    scalar rest[LINE];
    UNROLLED (r, LINE) {
        rest[r] = 0;
        /* Adding this +0 hides whether a panel's masked lane has had +0 added to it. */
        if (r >= skipped) rest[r] = conjugate_if(a->conjugated, x[r * direction] + rest[r]);
    }
    UNROLLED (c, LINE) {
        if (c < skipped) continue;
        scalar found = over_diagonal(rest[c], column.at + c * direction, a->unit);
        x[c * direction] = conjugate_if(a->conjugated, found);
        UNROLLED (r, LINE)
            if (r > c) rest[r] = minus_product(rest[r], column.at[r * direction], found);
        move_cursor(a, &column, lower);
    }
}

/* Each column of A is a row of the system. It takes its dot product with the x of other squares,
 * and then the earlier x of this one. `dots` is in the order of the places, which is the opposite
 * of that of the steps. A ragged square skips its last steps, and its dot products are all 0. */
INLINE void solve_transposed_square(bool lower, const linear_system *s, int64_t square,
                                    const scalar *dots) {
    const matrix *a = &s->a;
    int direction = lower ? -1 : 1;
    int64_t count = min(s->n - square * LINE, LINE);
    int64_t origin = index_of(lower, s->n, square * LINE + count - 1);
    scalar *x = s->x + origin;
    cursor column = cursor_at(a, origin);
    column.at += origin;

    scalar found[LINE];
    UNROLLED (c, LINE) {
        if (c >= count) break;
        scalar rest = conjugate_if(a->conjugated, x[c * direction] - dots[LINE - 1 - c]);
        UNROLLED (r, LINE)
            if (r < c) rest = minus_product(rest, column.at[r * direction], found[r]);
        found[c] = over_diagonal(rest, column.at + c * direction, a->unit);
        x[c * direction] = conjugate_if(a->conjugated, found[c]);
        move_cursor(a, &column, !lower);
    }
}
