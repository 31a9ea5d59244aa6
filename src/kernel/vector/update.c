/* Updates of contiguous vectors. */
#include "kernel/vector/formulas.h"

enum { GROUP = 4 }; /* vectors that are loaded before any is stored */

/* Shorter vectors lose less to split stores than to the extra pieces. */
enum { WORTH_ALIGNING = 2 * VEC };

/* Fewer scalars than fill a vector, in pieces of falling size. */
INLINE void update_few(update_kind kind, const coefficients *k, scalar *x, scalar *y, int64_t n) {
    UNROLLED (halving, VEC_LOG2) {
        int count = VEC / 2 >> halving;
        if (!(n & count)) continue;
        update_piece(kind, k, x, y, count);
        x += count;
        y += count;
    }
}

INLINE void update_vectors(update_kind kind, const coefficients *k, scalar **x, scalar **y,
                           int vectors) {
    pieces p[GROUP];
    UNROLLED (v, GROUP)
        if (v < vectors) p[v] = updated_pieces(kind, k, *x + v * VEC, *y + v * VEC, VEC);
    UNROLLED (v, GROUP)
        if (v < vectors) v_store(*y + v * VEC, p[v].y);
    UNROLLED (v, GROUP)
        if (v < vectors && kind >= SWAP) v_store(*x + v * VEC, p[v].x);
    *x = advanced(*x, vectors * VEC_BYTES);
    *y = advanced(*y, vectors * VEC_BYTES);
}

INLINE void update_contiguous(update_kind kind, bool real_alpha, int64_t n, scalar *x, scalar *y,
                              const void *factors) {
    coefficients k = coefficients_of(kind, real_alpha, x, factors);
    if (kind == FILL) x = y;
    if (n >= VEC) {
        if (n >= WORTH_ALIGNING && __builtin_expect(scalars_to_boundary(y) != 0, 0)) {
            int64_t head = scalars_to_boundary(y);
            update_few(kind, &k, x, y, head);
            n -= head, x += head, y += head;
        }
        for (uint64_t left = (uint64_t)n / (GROUP * VEC); left; left--)
            update_vectors(kind, &k, &x, &y, GROUP);
        if (n & 2 * VEC) update_vectors(kind, &k, &x, &y, 2);
        if (n & VEC) update_vectors(kind, &k, &x, &y, 1);
        if (!(n & (VEC - 1))) return;
    }
    update_few(kind, &k, x, y, n);
}

#define KERNEL(kind)                                                                               \
    void PER_ISA(contiguous_##kind)(int64_t n, out_vector x, out_vector y, const void *factors) {  \
        WITH_KIND_OF_ALPHA(update_contiguous, kind, factors, n, x.first, y.first);                 \
    }
EACH_UPDATE(KERNEL)

/* n is many vectors. A complex y may be too far askew to reach a boundary. */
void PER_ISA(copy_past_caches)(int64_t n, out_vector x, out_vector y, const void *factors) {
    (void)factors;
    int64_t i = (uintptr_t)y.first % SCALAR_BYTES ? n : scalars_to_boundary(y.first);
    memmove(y.first, x.first, i * SCALAR_BYTES);
    for (; i + VEC <= n; i += VEC) v_stream(y.first + i, v_load(x.first + i));
    v_stream_fence();
    memmove(y.first + i, x.first + i, (n - i) * SCALAR_BYTES);
}
