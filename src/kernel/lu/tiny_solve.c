/* getrs and getri of the smallest orders, with the factors in scalar registers. The arithmetic is
 * that of lapack/triangle/bits.h, where every pivot is ordinary. */
#include "kernel/lu/pivot.h"
#include "simd/addresses.h"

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

INLINE void solve(int n, bool transposed, const matrix *a, indices pivots, const dense *b,
                  bool *done) {
    factors f;
    int64_t sources[ORDER];
    if (!load_factors(n, transposed, a, &f)) return;
    find_sources(n, pivots, sources);
    for (int64_t j = 0; j < b->columns; j++) {
        scalar w[ORDER], *side = b->base + j * b->ld;
        UNROLLED (i, n) w[i] = side[transposed ? i : sources[i]];
        substitute(n, transposed, &f, w);
        UNROLLED (i, n) side[transposed ? sources[i] : i] = w[i];
    }
    *done = true;
}

bool PER_ISA(solve_scalars)(const matrix *a, indices pivots, const dense *b) {
    assert(0 < b->rows && b->rows <= ORDER && (a->transposed || !a->conjugated));
    bool done = false;
    if (a->transposed)
        WITH_CONSTANT(b->rows, ORDER, solve, true, a, pivots, b, &done);
    else
        WITH_CONSTANT(b->rows, ORDER, solve, false, a, pivots, b, &done);
    return done;
}

INLINE void invert(int n, scalar *a, int64_t ld, indices pivots, bool *done) {
    static const scalar identity[2 * ORDER] = {[ORDER] = 1}; /* A window on this is a row of it. */
    factors f;
    int64_t sources[ORDER];
    if (!load_factors(n, true, &(matrix){.base = a, .step = ld}, &f)) return;
    find_sources(n, pivots, sources);
    for (int64_t i = 0; i < n; i++) {
        scalar w[ORDER];
        UNROLLED (j, n) w[j] = in_register(identity)[ORDER - i + j];
        substitute(n, true, &f, w);
        UNROLLED (j, n) a[i + sources[j] * ld] = w[j];
    }
    *done = true;
}

bool PER_ISA(invert_scalars)(int64_t n, scalar *a, int64_t ld, indices pivots) {
    assert(0 < n && n <= ORDER);
    bool done = false;
    WITH_CONSTANT(n, ORDER, invert, a, ld, pivots, &done);
    return done;
}
