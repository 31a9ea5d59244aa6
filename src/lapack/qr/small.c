/* Small matrices: the copies that the kernels work on. */
#include "lapack/qr/methods.h"

INLINE void load(oriented from, small_matrix *to) {
    to->rows = from.rows;
    to->columns = from.columns;
    matrix rows = as_operand(turned(from));
    active_matmul_kernels()->pack(&rows, whole(from.columns), whole(from.rows),
                                  &ONE_STRIP(to->row[0], SMALL_QR_ORDER));
}

INLINE void store(const small_matrix *from, oriented to) {
    const matmul_kernels *k = active_matmul_kernels();
    if (to.transposed)
        k->deliver(to.columns, to.rows, from->row[0], SMALL_QR_ORDER, EVERY_DIAGONAL,
                   &(destination){.c = to.base, .ldc = to.ld});
    else
        k->transpose(to.columns, to.rows, from->row[0], SMALL_QR_ORDER, to.base, to.ld);
}

bool factor_small(const oriented *a, scalar *tau) {
    small_matrix copy;
    load(*a, &copy);
    if (!active_qr_kernels()->factor_small(&copy, tau)) return false;
    store(&copy, *a);
    return true;
}

INLINE void reflect_copy(const reflectors *r, bool adjoint, small_matrix *c) {
    scalar tau[SMALL_QR_ORDER];
    gather_taus(r, adjoint, tau);
    active_qr_kernels()->reflect_small(&r->v, r->count, tau, adjoint, c);
}

void reflect_small(const reflectors *r, bool adjoint, const oriented *c) {
    small_matrix copy;
    for (int64_t j = 0; j < c->columns; j += SMALL_QR_ORDER) {
        oriented piece = some_columns(*c, piece_at(j, SMALL_QR_ORDER, c->columns));
        load(piece, &copy);
        reflect_copy(r, adjoint, &copy);
        store(&copy, piece);
    }
}

void form_small_q(const reflectors *r, oriented q) {
    small_matrix copy;
    copy.rows = q.rows;
    copy.columns = q.columns;
    memset(copy.row, 0, q.rows * sizeof copy.row[0]);
    for (int64_t j = 0; j < q.columns; j++) copy.row[j][j] = 1;
    reflect_copy(r, false, &copy);
    store(&copy, q);
}
