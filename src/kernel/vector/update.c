/* Updates of contiguous vectors. */
#include "kernel/vector/formulas.h"

enum {
    GROUP = 4, /* vectors that are loaded before any is stored */
    WORTH_ALIGNING =
        16 * VEC, /* shorter vectors lose less to split stores than to the extra pieces */
};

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

INLINE void update_contiguous(update_kind kind, const vector_update *u) {
    coefficients k = coefficients_of(kind, u);
    int64_t n = u->n;
    scalar *y = u->y.first;
    scalar *x = kind == FILL ? y : u->x.first;
    if (n >= GROUP * VEC) {
        int64_t head = scalars_to_boundary(y);
        if (head && n >= WORTH_ALIGNING) {
            update_few(kind, &k, x, y, head);
            n -= head, x += head, y += head;
        }
        for (; n >= GROUP * VEC; n -= GROUP * VEC, x += GROUP * VEC, y += GROUP * VEC) {
            pieces p[GROUP];
            UNROLLED (v, GROUP) p[v] = updated_pieces(kind, &k, x + v * VEC, y + v * VEC, VEC);
            UNROLLED (v, GROUP) store_pieces(kind, p[v], x + v * VEC, y + v * VEC, VEC);
        }
    }
    for (; n >= VEC; n -= VEC, x += VEC, y += VEC) update_piece(kind, &k, x, y, VEC);
    if (n) update_few(kind, &k, x, y, n);
}

#define KERNEL(kind)                                                                               \
    void PER_ISA(contiguous_##kind)(const vector_update *u) { update_contiguous(kind, u); }
EACH_UPDATE(KERNEL)
