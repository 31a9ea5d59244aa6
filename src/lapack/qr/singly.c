/* So few columns that a block would not repay its T. Level 1 takes them one reflector at a time. */
#include "cpu/vector/vector.h"
#include "kernel/qr/reflector.h"
#include "lapack/qr/methods.h"

/* c = (I - tau v v^H) c. Both have `below` elements after their first, and v's first is not read.
 */
static void reflect_column(execution *e, scalar tau, const scalar *v, int64_t below, scalar *c) {
    if (tau == 0) return;
    reduction_kind kind = IS_COMPLEX ? DOT_CONJUGATED : DOT;
    in_vector x = {v + 1, 1};
    in_vector y = {c + 1, 1};
    scalar dot = 0;
    if (below > 0 && !reduce_at_once(NULL, kind, below, x, y, &dot))
        cpu_reduce_vectors(
            e, &(vector_reduction){.kind = kind, .n = below, .x = x, .y = y, .result = &dot});
    scalar q = plain_product(-tau, c[0] + dot);
    c[0] += q;
    out_vector from = {(scalar *)v + 1, 1};
    out_vector to = {c + 1, 1};
    if (below > 0 && !update_at_once(NULL, AXPY, below, from, to, &q, NULL))
        cpu_update_vectors(
            e, &(vector_update){.kind = AXPY, .n = below, .x = from, .y = to, .alpha = &q});
}

void reflect_singly(execution *e, const reflectors *r, bool adjoint, dense c) {
    assert(!r->v.transposed && !r->v.conjugated);
    for (int64_t turn = 0; turn < r->count; turn++) {
        int64_t j = adjoint ? turn : r->count - 1 - turn;
        for (int64_t side = 0; side < c.columns; side++)
            reflect_column(e, conjugate_if(adjoint, tau_of(r, j)), corner_of(r->v, j, j).base,
                           r->order - 1 - j, c.base + j + side * c.ld);
    }
}

void factor_singly(execution *e, dense a, scalar *tau) {
    for (int64_t j = 0; j < min(a.rows, a.columns); j++) {
        scalar *v = a.base + j + j * a.ld;
        int64_t below = a.rows - 1 - j;
        tau[j] = find_reflector(e, v, below, (out_vector){v + 1, 1});
        for (int64_t k = 1; j + k < a.columns; k++)
            reflect_column(e, conjugate_if(true, tau[j]), v, below, v + k * a.ld);
    }
}

/* Column j of H(j) is e(j) - tau v. */
void form_q_singly(execution *e, const reflectors *r, dense q) {
    set_to_identity(as_it_lies(q), (range){r->count, q.columns});
    for (int64_t j = r->count - 1; j >= 0; j--) {
        scalar *v = q.base + j + j * q.ld;
        int64_t below = q.rows - 1 - j;
        for (int64_t k = 1; j + k < q.columns; k++)
            reflect_column(e, tau_of(r, j), v, below, v + k * q.ld);
        scalar minus_tau = -tau_of(r, j);
        out_vector tail = {v + 1, 1};
        if (below > 0)
            cpu_update_vectors(
                e, &(vector_update){
                       .kind = SCALE, .n = below, .x = tail, .y = tail, .alpha = &minus_tau});
        v[0] = 1 + minus_tau;
        clear(as_it_lies(block(q, 0, j, j, 1)));
    }
}
