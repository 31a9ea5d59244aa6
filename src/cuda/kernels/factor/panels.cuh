/* LU, Cholesky and the triangular solves all go a panel of PANEL columns at a time:
 *
 *     T | X X X X X       a thread solves T X = B in each column, in registers
 *     --+----------
 *     L | C C C C C       the crew subtracts L X from C
 *     L | C C C C C
 *
 * Most of the work is the second step, which is bound by its accesses to memory. A thread keeps
 * ROWS rows of L in registers, and goes along those rows of C. So 8 multiply-adds take 8 accesses,
 * where one column at a time would take 24, and a panel needs no more barriers than a column would.
 */
#pragma once

#include "cuda/kernels/factor/sheets.cuh"

enum { PANEL = 4, ROWS = 2 };

DEVICE int panel_width(place remaining) { return (int)lesser(remaining, PANEL); }

/* One thread solves in column j of B, with a lower triangle of order `width`. */
DEVICE void solve_in_column(int width, sheet t, bool unit, sheet b, place j) {
    number x[PANEL];
    UNROLLED (i, PANEL) x[i] = i < width ? entry(b, i, j) : zero();
    UNROLLED (i, PANEL) {
        if (i >= width) continue;
        UNROLLED (k, PANEL)
            if (k < i) x[i] = multiply_add(negated(entry(t, i, k)), x[k], x[i]);
        if (!unit) x[i] = divided(x[i], entry(t, i, i));
    }
    UNROLLED (i, PANEL)
        if (i < width) set_entry(b, i, j, x[i]);
}

/* C = C - L X in the half that is kept, where C is m by n and L has PANEL columns. */
DEVICE void subtract_down_columns(crew c, square_half kept, place m, place n, sheet l, sheet x,
                                  sheet to) {
    /* As C shrinks, threads move from its rows to its columns. */
    int down_log2 = log2_up_to((m + ROWS - 1) / ROWS, c.size_log2);
    int down = 1 << down_log2;
    int across = c.size >> down_log2;
    ROLLED (place top = c.rank & (down - 1); top < m; top += ROWS * down) {
        /* A row past the end repeats the top one, and is not stored. */
        place row[ROWS];
        number left[ROWS][PANEL];
        UNROLLED (r, ROWS) {
            row[r] = top + r * down < m ? top + r * down : top;
            UNROLLED (k, PANEL) left[r][k] = negated(entry(l, row[r], k));
        }
        place end = kept == LOWER_HALF ? row[ROWS - 1] + 1 : n;
        ROLLED (place j = c.rank >> down_log2; j < end; j += across) {
            number sum[ROWS];
            UNROLLED (r, ROWS) sum[r] = is_in(kept, row[r], j) ? entry(to, row[r], j) : zero();
            UNROLLED (k, PANEL) {
                number right = entry(x, k, j);
                UNROLLED (r, ROWS) sum[r] = multiply_add(left[r][k], right, sum[r]);
            }
            UNROLLED (r, ROWS)
                if ((r == 0 || row[r] != top) && is_in(kept, row[r], j))
                    set_entry(to, row[r], j, sum[r]);
        }
    }
}

/* The same. In global memory the lanes must lie along C's contiguous side, so a C that is turned
 * takes C^T = C^T - X^T L^T instead. Shared memory is as fast either way. */
DEVICE void subtract_product(crew c, square_half kept, place m, place n, sheet l, sheet x,
                             sheet to) {
    if (!IS_STAGED && to.is_turned)
        subtract_down_columns(c, (square_half)-kept, n, m, transposed_if(true, x),
                              transposed_if(true, l), transposed_if(true, to));
    else
        subtract_down_columns(c, kept, m, n, l, x, to);
}

/* B = T^-1 B, with the lower triangle of T. If B is lower triangular too, its zeros are skipped. */
DEVICE void solve_lower(crew c, place n, place sides, sheet t, bool unit, sheet b,
                        bool b_is_lower) {
    ROLLED (place k = 0; k < n; k += PANEL) {
        int width = panel_width(n - k);
        place next = k + width;
        place columns = b_is_lower ? next : sides;
        sheet x = part_from(b, k, 0);
        ROLLED (place j = c.rank; j < columns; j += c.size)
            solve_in_column(width, part_from(t, k, k), unit, x, j);
        meet(c);
        if (next == n) break;
        subtract_product(c, BOTH_HALVES, n - next, columns, part_from(t, next, k), x,
                         part_from(b, next, 0));
        meet(c);
    }
}

DEVICE void solve_upper(crew c, place n, place sides, sheet t, bool unit, sheet b) {
    solve_lower(c, n, sides, reversed(t, n), unit, upside_down(b, n), false);
}
