/* A = L L^H by panels, and the solves that follow from it.
 *
 *     t   |             1. One thread factors the square t, in registers.
 *     t t |             2. A thread for each row below it solves l t^H = a.
 *     ----+------       3. The crew subtracts l l^H from the lower half of c.
 *     l l | c
 *     l l | c c
 *
 * An upper half is factored as its transpose: if A = U^H U, then A^T = L L^H with L = U^T. */
#pragma once

#include "cuda/kernels/factor/panels.cuh"

/* Returns the first column, from 1, whose pivot is not positive, or 0. Such a pivot is left on the
 * diagonal as it is, and the work goes on, because the crew shares its barriers with others. */
DEVICE int factor_square(int width, sheet a) {
    number t[PANEL][PANEL];
    UNROLLED (j, PANEL)
        UNROLLED (i, PANEL) t[i][j] = j <= i && i < width ? entry(a, i, j) : zero();
    int failed = 0;
    UNROLLED (k, PANEL) {
        if (k >= width) continue;
        real pivot = re_of(t[k][k]);
        if (pivot > 0)
            pivot = LIBM(sqrt)(pivot);
        else if (failed == 0)
            failed = k + 1;
        set_entry(a, k, k, from_real(pivot));
        /* A square root is far enough from both ends of the range to have a reciprocal. */
        real reciprocal = 1 / pivot;
        UNROLLED (i, PANEL) {
            if (i <= k || i >= width) continue;
            t[i][k] = real_multiple(reciprocal, t[i][k]);
            set_entry(a, i, k, t[i][k]);
            UNROLLED (j, PANEL)
                if (j > k && j <= i)
                    t[i][j] = multiply_add(negated(t[i][k]), conjugated_if(true, t[j][k]), t[i][j]);
        }
    }
    return failed;
}

/* Only the crew's first thread gets the info. */
DEVICE int32_t factor_cholesky(crew c, place n, sheet a) {
    int32_t info = 0;
    ROLLED (place first = 0; first < n; first += PANEL) {
        int width = panel_width(n - first);
        place next = first + width;
        sheet t = part_from(a, first, first);
        int failed = c.rank == 0 ? factor_square(width, t) : 0;
        if (failed && info == 0) info = (int32_t)first + failed;
        meet(c);
        if (next == n) break;

        /* l t^H = a is conj(t) l^T = a^T. */
        sheet l = part_from(a, next, first);
        ROLLED (place i = c.rank; i < n - next; i += c.size)
            solve_in_column(PANEL, conjugated_sheet_if(true, t), false, transposed_if(true, l), i);
        meet(c);

        subtract_product(c, LOWER_HALF, n - next, n - next, l, adjoint_if(true, l),
                         part_from(a, next, next));
        meet(c);
    }
    return info;
}

/* B = L^-H L^-1 B */
DEVICE void solve_cholesky(crew c, place n, place sides, sheet l, sheet b) {
    solve_lower(c, n, sides, l, false, b, false);
    solve_upper(c, n, sides, adjoint_if(true, l), false, b);
}
