/* LU of a tiny matrix, whose time is the latency of its steps.
 *
 * The two fast ways keep the matrix in registers, and store it at the end. If a pivot has no safe
 * reciprocal they give up, and the plain loops start afresh. They may carry a right-hand side `b`
 * along as one more column, with the arithmetic of lapack/triangle/bits.h. */
#include "kernel/lu/in_vectors.h"

enum { ORDER = LU_TINY_ORDER, SCALAR_ORDER = LU_SCALAR_ORDER };

/* ---- Plain loops ---- */

NOT_INLINE int64_t factor_singly(int64_t rows, int64_t columns, scalar *a, int64_t ld,
                                 indices pivots) {
    int64_t failed = 0;
    for (int64_t k = 0; k < min(rows, columns); k++) {
        scalar *l = a + k * ld;
        int64_t row = search_singly(l, (range){k, rows});
        set_index(pivots, k, row + 1);
        for (int64_t j = 0; j < columns; j++) SWAP(a[k + j * ld], a[row + j * ld]);

        scalar pivot = l[k];
        if (has_safe_reciprocal(pivot)) {
            scalar reciprocal = reciprocal_of(pivot);
            for (int64_t i = k + 1; i < rows; i++) l[i] = multiplier_of(l[i], pivot, reciprocal);
        } else {
            divide_singly(l, (range){k + 1, rows}, pivot);
            if (pivot == 0 && !failed) failed = k + 1;
        }
        for (int64_t j = k + 1; j < columns; j++) {
            scalar u = a[k + j * ld];
            for (int64_t i = k + 1; i < rows; i++) a[i + j * ld] -= product(u, l[i]);
        }
    }
    return failed;
}

/* ---- In scalars ---- */

/* The search may pass a NaN over. That then fills its row, and so becomes a later pivot. */
INLINE bool factor_in_scalars(int n, scalar *a, int64_t ld, indices pivots, bool solves,
                              scalar *b) {
    scalar x[SCALAR_ORDER + 1][SCALAR_ORDER]; /* by columns */
    scalar *side = x[n], reciprocals[SCALAR_ORDER];
    UNROLLED (j, n + solves)
        UNROLLED (i, n) x[j][i] = j < n ? a[i + j * ld] : b[i];
    UNROLLED (k, n) {
        int row = k;
        real largest = size_of(x[k][k]);
        UNROLLED (i, n) {
            if (i <= k || !(size_of(x[k][i]) > largest)) continue;
            largest = size_of(x[k][i]);
            row = i;
        }
        set_index(pivots, k, row + 1);
        UNROLLED (i, n)
            if (i > k && i == row)
                UNROLLED (j, n + solves) SWAP(x[j][k], x[j][i]);

        scalar pivot = x[k][k];
        if (__builtin_expect(!has_safe_reciprocal(pivot), false)) return false;
        reciprocals[k] = reciprocal_of(pivot);
        if (solves && !suits_solve(reciprocals[k])) return false;
        UNROLLED (i, n) {
            if (i <= k) continue;
            x[k][i] = multiplier_of(x[k][i], pivot, reciprocals[k]);
            UNROLLED (j, n)
                if (j > k) x[j][i] -= product(x[j][k], x[k][i]);
            if (solves) side[i] = minus_product(side[i], x[k][i], side[k]);
        }
    }
    UNROLLED (turn, n) {
        if (!solves) break;
        int k = n - 1 - turn;
        scalar found = product(reciprocals[k], side[k]);
        b[k] = found;
        UNROLLED (i, k) side[i] = minus_product(side[i], x[k][i], found);
    }
    UNROLLED (j, n)
        UNROLLED (i, n) a[i + j * ld] = x[j][i];
    return true;
}

/* ---- In vectors ---- */

NOT_INLINE bool try_vectors(const dense *a, indices pivots, scalar *b) {
    enum { VECS = (int)VEC < ORDER ? 2 : 1, ROWS = VECS * VEC < ORDER ? VECS * VEC : ORDER };
    if (a->rows > ROWS || (int)ROWS <= SCALAR_ORDER) return false;
    return factor_in_vectors((form){VECS, ROWS, ORDER, .fuses = false}, *a, pivots, 0, b);
}

/* ---- The choice ---- */

INLINE void try_scalars(int n, scalar *a, int64_t ld, indices pivots, bool solves, scalar *b,
                        bool *done) {
    *done = factor_in_scalars(n, a, ld, pivots, solves, b);
}

int64_t PER_ISA(factor_tiny)(int64_t rows, int64_t columns, scalar *a, int64_t ld, indices pivots) {
    assert(0 < rows && rows <= ORDER && 0 < columns && columns <= ORDER);
    bool done = false;
    if (rows == columns && rows <= SCALAR_ORDER)
        WITH_CONSTANT(rows, SCALAR_ORDER, try_scalars, a, ld, pivots, false, NULL, &done);
    else
        done = try_vectors(&(dense){a, rows, columns, ld}, pivots, NULL);
    return done ? 0 : factor_singly(rows, columns, a, ld, pivots);
}

bool PER_ISA(solve_tiny)(int64_t n, scalar *a, int64_t ld, indices pivots, scalar *b) {
    assert(0 < n && n <= ORDER);
    if (n > SCALAR_ORDER) return try_vectors(&(dense){a, n, n, ld}, pivots, b);
    enum { MOST_CARRIED = 4 }; /* Beyond this, the registers are full without the side. */
    bool done = false;
    WITH_CONSTANT(n, MOST_CARRIED, try_scalars, a, ld, pivots, true, b, &done);
    return done;
}
