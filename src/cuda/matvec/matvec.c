/* Matrix-vector products on the GPU: the choice of method. Only the last launch of a call writes
 * the result, so a launch that is refused leaves that as it was. */
#include "cuda/matvec/matvec.h"

/* What the caller knows the result as, for messages. */
static const char *name_of_output(const matvec *p) {
    if (p->a.structure == TRIANGULAR) return p->x.first == p->z.first ? "x" : "y";
    return p->y.first == p->z.first ? "y" : "z";
}

tsr_status cuda_matvec_batch(execution *e, const matvec *p, const matvec_members *members) {
    visit v = typed_visit(e->handle, p->routine);
    matvec_arguments m = arguments_of(&p->a, p->m, p->n);
    m.members = max(members->count, 1);
    m.alpha = multiplier_of(&v, "alpha", p->alpha, false);
    m.beta = multiplier_of(&v, "beta", p->beta, false);
    bool triangular = m.a.structure == TRIANGULAR;
    bool in_place = triangular && p->x.first == p->z.first;
    /* A triangle may be nothing but its unit diagonal. */
    bool reads_a = triangular ? m.terms > 0 : !is_known_zero(m.alpha);

    /* Only what is read is checked. */
    if (reads_a) m.a_members = location_of(&v, "a", p->a.base, members->a);
    if (reads_a || triangular) m.x_members = location_of(&v, "x", p->x.first, members->x);
    if (!is_known_zero(m.beta)) m.y = numbers_at(&v, "y", p->y.first);
    m.z_members = location_of(&v, name_of_output(p), p->z.first, members->z);
    m.x = p->x.first;
    m.z = members->count > 0 ? NULL : p->z.first;
    m.incx = p->x.inc;
    m.incy = p->y.inc;
    m.incz = p->z.inc;

    if (reads_a && p->a.by_diagonals)
        queue_diagonals(&v, &m);
    else if (reads_a && goes_by_rows(&m, v.gpu->multiprocessors))
        queue_rows(&v, &m, in_place);
    else if (m.a.structure == GENERAL)
        queue_patches(&v, &m, reads_a);
    else if (goes_by_strips(&m, v.gpu->multiprocessors))
        queue_strips(&v, &m);
    else
        queue_cells(&v, &m, reads_a);
    return tsri_leave(&v);
}

tsr_status cuda_matvec(execution *e, const matvec *p) {
    return cuda_matvec_batch(e, p, SINGLE_CALL(matvec_members));
}
