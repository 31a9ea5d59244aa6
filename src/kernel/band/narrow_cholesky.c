/* Cholesky of a narrow band, whose window of k + 1 rows and columns stays in registers.
 *
 * The window holds what L D L^H would. With its first column w, the pivot d = w(0), and l = w / d,
 *
 *     A(i, c) = A(i, c) - w(i) conj(l(c))        L(i, 0) = l(i) sqrt(d)
 *
 * So the next pivot waits for a division and a multiply-add, and nothing waits for the root.
 *
 * An upper half is read as the lower half of A^T, whose factor is U^T. */
#include "kernel/band/terms.h"

enum { ORDER = NARROW_HALF_WIDTH + 1 };

typedef struct {
    scalar a[ORDER][ORDER]; /* Only the lower half is used. */
    scalar x[ORDER];
} window;

INLINE scalar element(const scalar *place, bool on_diagonal) {
    return on_diagonal ? __real__(*place) : *place;
}

/* Makes the pivot 1, if its reciprocal is not safe, by dividing its column by its root. */
INLINE void make_pivot_one(int k, window *w, real root) {
    UNROLLED (i, k) w->a[i + 1][0] = over_real(w->a[i + 1][0], root);
    w->a[0][0] = 1;
}

/* Gives l, and moves the window on by a row and a column. */
INLINE void eliminate(int k, bool gives_last_pivot, window *w, scalar *multipliers) {
    real pivot = __real__ w->a[0][0];
    scalar column[ORDER];
    UNROLLED (i, k) column[i] = w->a[i + 1][0];
    UNROLLED (c, k) {
        scalar multiplier = c == 0 ? over_real(column[c], pivot) : times_real(column[c], 1 / pivot);
        UNROLLED (i, k)
            if (i >= c)
                w->a[i][c] = next_pivot(i == 0 && gives_last_pivot, w->a[i + 1][c + 1], column[i],
                                        conjugate_if(true, multiplier));
        multipliers[c] = multiplier;
    }
}

/* Rows beyond the last are zeros, which are neither loaded nor stored. */
INLINE void factor_narrow(int k, const band *a, early_side side, int64_t *failed) {
    scalar *x = side.x;
    bool upper = !is_lower_half(a);
    int64_t down = upper ? a->step : 1;
    int64_t across = upper ? 1 : a->step;
    int64_t n = a->columns;
    scalar *diagonal = a->base;

    window w;
    UNROLLED (i, k) {
        UNROLLED (c, k)
            if (c <= i) w.a[i][c] = element(diagonal + i * down + c * across, i == c);
        w.x[i] = x ? conjugate_if(upper, x[i]) : 0;
    }
    for (int64_t j = 0; j < n; j++, diagonal += down + across) {
        bool is_whole = __builtin_expect(j + k < n, true);
        UNROLLED (c, k + 1)
            w.a[k][c] = is_whole ? element(diagonal + k * down + c * across, c == k) : 0;
        __builtin_prefetch(diagonal + NARROW_COLUMNS_AHEAD * (down + across));

        real pivot = __real__ w.a[0][0];
        bool is_ordinary = is_ordinary_pivot(pivot);
        if (!is_ordinary && !is_positive(pivot)) {
            *diagonal = pivot;
            *failed = j + 1;
            if (x) memcpy(x, side.kept, j * sizeof *x);
            return;
        }
        if (!is_ordinary) make_pivot_one(k, &w, LIBM(sqrt)(pivot));
        scalar column[ORDER];
        eliminate(k, j + 2 == n, &w, column);
        real root = LIBM(sqrt)(pivot);
        UNROLLED (i, k) column[i] = times_real(column[i], is_ordinary ? root : 1);

        scalar stored_root = root;
        *diagonal = stored_root;
        UNROLLED (i, k)
            if (is_whole || j + 1 + i < n) diagonal[(i + 1) * down] = column[i];

        if (!x) continue;
        w.x[k] = is_whole ? conjugate_if(upper, x[j + k]) : 0;
        scalar found = over_diagonal(w.x[0], &stored_root, false);
        side.kept[j] = x[j];
        x[j] = conjugate_if(upper, found);
        UNROLLED (i, k) w.x[i] = minus_product(w.x[i + 1], column[i], found);
    }
}

/* WITH_CONSTANT counts from 1. */
INLINE void factor_with_order(int order, const band *a, early_side side, int64_t *failed) {
    factor_narrow(order - 1, a, side, failed);
}

int64_t PER_ISA(cholesky_narrow)(const band *a, early_side side) {
    assert(half_width(a) <= NARROW_HALF_WIDTH && half_width(a) < a->columns);
    int64_t failed = 0;
    WITH_CONSTANT(half_width(a) + 1, ORDER, factor_with_order, a, side, &failed);
    return failed;
}
