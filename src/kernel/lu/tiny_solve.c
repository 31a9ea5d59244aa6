/* getrs and getri of the smallest orders, with the factors in scalar registers. The arithmetic is
 * that of lapack/triangle/bits.h, where every pivot is ordinary. */
#include "kernel/lu/pivot.h"

enum { ORDER = LU_SCALAR_ORDER };

typedef struct {
    scalar x[ORDER][ORDER]; /* op(L U) in one square, by columns */
    scalar reciprocals[ORDER];
} factors;

INLINE bool load_factors(int n, bool transposed, const matrix *a, factors *f) {
    UNROLLED (j, n) {
        UNROLLED (i, n) {
            scalar stored = transposed ? a->base[j + i * a->step] : a->base[i + j * a->step];
            f->x[j][i] = conjugate_if(transposed && a->conjugated, stored);
        }
        if (!has_safe_reciprocal(f->x[j][j])) return false;
        f->reciprocals[j] = reciprocal_of(f->x[j][j]);
        if (!suits_solve(f->reciprocals[j])) return false;
    }
    return true;
}

/* Row i of P B is row sources[i] of B. */
INLINE void find_sources(int n, indices pivots, int64_t sources[ORDER]) {
    UNROLLED (i, n) sources[i] = i;
    UNROLLED (i, n) SWAP(sources[i], sources[index_at(pivots, i) - 1]);
}

/* The diagonal is U's, which a transposed solve meets first. */
INLINE void substitute(int n, bool transposed, const factors *f, scalar w[ORDER]) {
    UNROLLED (k, n) {
        if (transposed) w[k] = product(f->reciprocals[k], w[k]);
        UNROLLED (i, n)
            if (i > k) w[i] = minus_product(w[i], f->x[k][i], w[k]);
    }
    UNROLLED (turn, n) {
        int k = n - 1 - turn;
        if (!transposed) w[k] = product(f->reciprocals[k], w[k]);
        UNROLLED (i, k) w[i] = minus_product(w[i], f->x[k][i], w[k]);
    }
}

/* Side j is read from b + j * ldb. Element i of its solution goes to x + i * step + j * ldx. */
typedef struct {
    const scalar *b;
    scalar *x;
    int64_t count, ldb, step, ldx;
} sides;

INLINE void solve(int n, bool transposed, const matrix *a, indices pivots, sides s, bool *done) {
    factors f;
    int64_t sources[ORDER];
    if (!load_factors(n, transposed, a, &f)) return;
    find_sources(n, pivots, sources);
    for (int64_t j = 0; j < s.count; j++) {
        scalar w[ORDER];
        UNROLLED (i, n) w[i] = s.b[(transposed ? i : sources[i]) + j * s.ldb];
        substitute(n, transposed, &f, w);
        UNROLLED (i, n) s.x[(transposed ? sources[i] : i) * s.step + j * s.ldx] = w[i];
    }
    *done = true;
}

NOT_INLINE bool solve_transposed(int64_t n, const matrix *a, indices pivots, const sides *s) {
    bool done = false;
    WITH_CONSTANT(n, ORDER, solve, true, a, pivots, *s, &done);
    return done;
}

bool PER_ISA(solve_scalars)(const matrix *a, indices pivots, const dense *b) {
    assert(0 < b->rows && b->rows <= ORDER && (a->transposed || !a->conjugated));
    sides in_place = {b->base, b->base, b->columns, .ldb = b->ld, .step = 1, .ldx = b->ld};
    if (a->transposed) return solve_transposed(b->rows, a, pivots, &in_place);
    bool done = false;
    WITH_CONSTANT(b->rows, ORDER, solve, false, a, pivots, in_place, &done);
    return done;
}

/* The columns of the identity are windows on one array, and their solutions are the rows of A. */
bool PER_ISA(invert_scalars)(int64_t n, scalar *a, int64_t ld, indices pivots) {
    static const scalar one_among_zeros[2 * ORDER] = {[ORDER] = 1};
    assert(0 < n && n <= ORDER);
    sides identity = {one_among_zeros + ORDER, a, n, .ldb = -1, .step = ld, .ldx = 1};
    return solve_transposed(n, &(matrix){.base = a, .step = ld}, pivots, &identity);
}
