/* So few columns that a block would not repay its T. Level 1 takes them one reflector at a time. */
#include "kernel/qr/reflector.h"
#include "lapack/qr/methods.h"
#include "lapack/qr/vectors.h"

/* Column j, from row i down. */
INLINE out_vector column_from(oriented a, int64_t i, int64_t j) {
    return (out_vector){entry_of(a, i, j), a.transposed ? a.ld : 1};
}

INLINE out_vector after_first(out_vector x) { return (out_vector){x.first + x.inc, x.inc}; }

/* c = (I - tau v v^H) c. Both have `below` elements after their first, and v's first is not read.
 */
static void reflect_column(execution *e, scalar tau, out_vector v, int64_t below, out_vector c) {
    if (tau == 0) return;
    scalar dot = below > 0 ? conjugated_dot(e, below, after_first(v), after_first(c)) : 0;
    scalar q = plain_product(-tau, *c.first + dot);
    *c.first += q;
    if (below > 0) update_vector(e, AXPY, &q, below, after_first(v), after_first(c));
}

void reflect_singly(execution *e, const reflectors *r, bool adjoint, dense c) {
    assert(!r->v.transposed && !r->v.conjugated);
    for (int64_t turn = 0; turn < r->count; turn++) {
        int64_t j = adjoint ? turn : r->count - 1 - turn;
        out_vector v = {(scalar *)corner_of(r->v, j, j).base, 1};
        for (int64_t side = 0; side < c.columns; side++)
            reflect_column(e, conjugate_if(adjoint, tau_of(r, j)), v, r->order - 1 - j,
                           column_from(as_it_lies(c), j, side));
    }
}

void factor_singly(execution *e, const oriented *a, scalar *tau) {
    for (int64_t j = 0; j < min(a->rows, a->columns); j++) {
        out_vector v = column_from(*a, j, j);
        int64_t below = a->rows - 1 - j;
        tau[j] = find_reflector(e, v.first, below, below > 0 ? after_first(v) : v);
        for (int64_t k = j + 1; k < a->columns; k++)
            reflect_column(e, conjugate_if(true, tau[j]), v, below, column_from(*a, j, k));
    }
}

/* Column j of H(j) is e(j) - tau v. */
void form_q_singly(execution *e, const reflectors *r, oriented q) {
    set_to_identity(q, (range){r->count, q.columns});
    for (int64_t j = r->count - 1; j >= 0; j--) {
        out_vector v = column_from(q, j, j);
        int64_t below = q.rows - 1 - j;
        for (int64_t k = j + 1; k < q.columns; k++)
            reflect_column(e, tau_of(r, j), v, below, column_from(q, j, k));
        scalar minus_tau = -tau_of(r, j);
        if (below > 0) update_vector(e, SCALE, &minus_tau, below, after_first(v), after_first(v));
        *v.first = 1 + minus_tau;
        clear(oriented_block(q, 0, j, j, 1));
    }
}
