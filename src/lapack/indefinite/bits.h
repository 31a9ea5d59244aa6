/* All that fixes the bits of sytrf and sytrs, and of their Hermitian forms.
 *
 * With W = L D, each step subtracts W(i, t) L(j, t) from the element (i, j) that is left. Inside a
 * panel, a column takes the panel's earlier steps in order, each straight into itself. A column
 * that repeats the pivot's then becomes exactly 0. After the panel, the rest of the matrix takes
 * them as one of level 3's chains.
 *
 * An exchange turns some elements (i, j) into (j, i), and W(i, t) L(j, t) does not round as
 * W(j, t) L(i, t) does. So it matters which steps are still pending at an exchange, and the width
 * of a panel would fix the bits even without the chains. kernel/indefinite/pivot.h has the
 * arithmetic of a division by D. */
#pragma once

#include "core/bits.h"

/* (1 + sqrt(17)) / 8, with which a pivot of order 2 lets the elements grow as much as two of order
 * 1 do. */
#define BUNCH_KAUFMAN_ALPHA ((real)0.6403882032022076)

/* Up to this order, products are rounded before they are subtracted, as the reference's are. So
 * [9 3; 3 1] is found singular: fused, 1 - (1/3) 3 is not 0. */
enum { TINY_INDEFINITE_ORDER = 4 };

/* A panel ends once it has this many columns, so a last pivot of order 2 gives it one more. Each
 * step reads the panel once or twice, and each panel passes once over the rest of the matrix. So
 * panels are narrow while the rest fits in the caches. */
enum { WIDEST_INDEFINITE_PANEL = 64 };

INLINE int64_t indefinite_panel_width(int64_t order_left) {
    if (order_left <= 40) return order_left;
    if (order_left <= 400) return 24;
    if (order_left <= 1200) return 32;
    return order_left <= 2400 ? 48 : WIDEST_INDEFINITE_PANEL;
}

/* A few sides go through L a pivot at a time, since they would not repay a copy of L. One has the
 * axpy and the dot product of level 1. More have dot products as in level 2, in pieces of
 * DOT_DEPTH. A small L is cheap to copy, and its columns are too short for either. */
INLINE bool solves_by_panels(int64_t order, int64_t sides) {
    enum { SHORT_ORDER = 100, NEAR_SCALARS = (1 << 20) / SCALAR_BYTES };
    if (order <= SHORT_ORDER) return sides >= 4;
    return sides >= (order <= NEAR_SCALARS / order ? 5 : 9);
}

/* More sides go by panels of at most this many columns, which never part a pivot of order 2. That
 * is whole register blocks, and a triangle of this order fits on the stack beside level 3's. */
enum { SOLVE_PANEL = SCALAR_BYTES > 8 ? 24 : 30 };
