/* Updates of contiguous vectors. The stores to y are aligned, and no access is masked: the head and
 * the tail go in pieces of half a register, a quarter, and so on. A later load can take its value
 * straight from such a store, but would wait for a masked one. */
#include "kernel/vector/formulas.h"

/* This many registers are loaded before any is stored. */
enum { GROUP_VECS = 4 };

/* Shorter vectors lose less to stores that cross a boundary than to the pieces of a head. */
enum { WORTH_ALIGNING = 2 * VEC };

/* Updates n % VEC scalars, with one piece for each bit of that number. */
INLINE void update_few(update_kind kind, const coefficients *k, scalar *x, scalar *y, int64_t n) {
    UNROLLED (halving, VEC_LOG2) {
        int count = (VEC / 2) >> halving;
        if (n & count) {
            update_piece(kind, k, x, y, count);
            x += count;
            y += count;
        }
    }
}

/* Updates a constant number of whole registers, and moves *x and *y past them. */
INLINE void update_group(update_kind kind, const coefficients *k, scalar **x, scalar **y,
                         int vecs) {
    pieces results[GROUP_VECS];
    UNROLLED (v, GROUP_VECS)
        if (v < vecs) results[v] = updated_pieces(kind, k, *x + v * VEC, *y + v * VEC, VEC);
    UNROLLED (v, GROUP_VECS)
        if (v < vecs) v_store(*y + v * VEC, results[v].y);
    UNROLLED (v, GROUP_VECS)
        if (v < vecs && stores_to_x(kind)) v_store(*x + v * VEC, results[v].x);
    *x = advanced(*x, vecs * VEC_BYTES);
    *y = advanced(*y, vecs * VEC_BYTES);
}

INLINE void update_all(update_kind kind, bool alpha_is_real, int64_t n, scalar *x, scalar *y,
                       const void *factors) {
    coefficients k = coefficients_of(kind, alpha_is_real, x, factors);
    if (kind == FILL) x = y; /* It is not read again, and a null pointer must not be moved. */
    if (n >= VEC) {
        if (n >= WORTH_ALIGNING && __builtin_expect(scalars_to_boundary(y) != 0, false)) {
            int64_t head = scalars_to_boundary(y);
            update_few(kind, &k, x, y, head);
            n -= head;
            x += head;
            y += head;
        }
        for (uint64_t groups = (uint64_t)n / (GROUP_VECS * VEC); groups > 0; groups--)
            update_group(kind, &k, &x, &y, GROUP_VECS);
        /* The lower bits of n tell what is left. */
        if (n & (2 * VEC)) update_group(kind, &k, &x, &y, 2);
        if (n & VEC) update_group(kind, &k, &x, &y, 1);
        if ((n & (VEC - 1)) == 0) return;
    }
    update_few(kind, &k, x, y, n);
}

/* Whether loading a group before storing it gives the result of one element after another. */
__attribute__((unused)) INLINE bool may_go_in_groups(update_kind kind, int64_t n, const scalar *x,
                                                     const scalar *y) {
    if (kind == FILL || x == y) return true;
    if (x > y) return kind == COPY || x >= y + n;
    return y >= x + n;
}

INLINE void update_contiguous(update_kind kind, int64_t n, scalar *x, scalar *y,
                              const void *factors) {
    assert(n >= 1);
    assert(may_go_in_groups(kind, n, x, y));
    if (has_complex_alpha(kind, factors))
        update_all(kind, false, n, x, y, factors);
    else
        update_all(kind, true, n, x, y, factors);
}

#define DEFINE_UPDATE(kind)                                                                        \
    void PER_ISA(contiguous_##kind)(int64_t n, out_vector x, out_vector y, const void *factors) {  \
        update_contiguous(kind, n, x.first, y.first, factors);                                     \
    }
EACH_UPDATE(DEFINE_UPDATE)

/* Such stores must start on a boundary, so the C library copies the head and the tail. A complex y
 * that is only aligned to its parts never meets a boundary, and is all head. */
void PER_ISA(copy_past_caches)(int64_t n, out_vector x, out_vector y, const void *factors) {
    (void)factors;
    assert(n >= VEC);
    bool is_askew = (uintptr_t)y.first % SCALAR_BYTES != 0;
    int64_t done = is_askew ? n : scalars_to_boundary(y.first);
    memmove(y.first, x.first, done * SCALAR_BYTES);
    for (; done + VEC <= n; done += VEC) v_stream(y.first + done, v_load(x.first + done));
    v_stream_fence();
    memmove(y.first + done, x.first + done, (n - done) * SCALAR_BYTES);
}
