/* Level 1 on the GPU. */
#include "core/overlap.h"
#include "cuda/typed.h"
#include "cuda/vector_arguments.h"

#include <string.h>

tsr_status cuda_update_vectors(execution *e, const vector_update *u) {
    visit v = typed_visit(e->handle, u->routine);
    update_arguments m = {.n = u->n, .incx = u->x.inc, .incy = u->y.inc, .kind = u->kind};
    if (u->kind == TRANSFORM) {
        for (int k = H_FLAG; k <= H22; k++)
            m.factors[k] = multiplier_of(&v, "param", (const real *)u->alpha + k, true);
    } else {
        bool rotates = u->kind == ROTATE;
        bool is_real = rotates || u->kind == SCALE_BY_REAL;
        m.factors[0] = multiplier_of(&v, rotates ? "c" : "alpha", u->alpha, is_real);
        m.factors[1] = multiplier_of(&v, rotates ? "s" : "beta", u->beta, is_real);
    }
    m.x = numbers_at(&v, "x", u->x.first);
    m.y = numbers_at(&v, "y", u->y.first);
    m.in_order = !is_order_free(u);
    LAUNCH(&v, "update_vectors", m.in_order ? 1 : divide_up(u->n, VECTOR_ITEM), &m);
    return tsri_leave(&v);
}

static int result_bytes(reduction_kind kind) {
    if (kind >= LARGEST || kind == DOT_IN_DOUBLE) return 8;
    return kind >= ABSOLUTE_SUM ? REAL_BYTES : SCALAR_BYTES;
}

tsr_status cuda_reduce_vectors(execution *e, const vector_reduction *r) {
    visit v = typed_visit(e->handle, r->routine);
    reduction_arguments m = {.n = r->n, .incx = r->x.inc, .incy = r->y.inc, .kind = r->kind};
    if (r->n) m.x = numbers_at(&v, "x", r->x.first);
    if (r->n) m.y = numbers_at(&v, "y", r->y.first);
    m.start = multiplier_of(&v, "sb", r->start, true);
    int bytes = result_bytes(r->kind);
    m.stage.result = aligned_to(e->handle->scalars_on_device ? bytes : 1, &v, "result", r->result);
    tsri_reduce(&v, "reduce_vectors", (r->n - 1) / VECTOR_ITEM + 1, &m, &m.stage, bytes);
    return tsri_leave(&v);
}

typedef struct {
    const char *name;
    real *reals;
    int count;
    bool written;
} setup_operand;

/* The operands end with one that has no name. */
static tsr_status set_up(tsr_handle h, const char *routine, bool modified, const setup_operand *o) {
    visit v = typed_visit(h, routine);
    setup_arguments m = {.modified = modified};
    if (!h->scalars_on_device) m.copy = tsri_workspace_for_host(&v, sizeof m.given);
    for (int k = 0; o[k].name; k++) {
        if (m.copy) memcpy(m.given + 2 * k, o[k].reals, o[k].count * sizeof(real));
        m.operands[k] = m.copy ? m.copy + 2 * k : aligned_to(REAL_BYTES, &v, o[k].name, o[k].reals);
    }
    tsri_launch(&v, "set_up_rotation", 1, &m);
    bool fetched = tsri_fetch(&v, m.given, sizeof m.given);
    for (int k = 0; fetched && o[k].name; k++)
        if (o[k].written) memcpy(o[k].reals, m.given + 2 * k, o[k].count * sizeof(real));
    return tsri_leave(&v);
}

tsr_status cuda_set_up_rotation(execution *e, const rotation_setup *g) {
    const setup_operand operands[] = {{"a", (real *)g->a, PARTS, true},
                                      {"b", (real *)g->b, PARTS, !IS_COMPLEX},
                                      {"c", g->c, 1, true},
                                      {"s", (real *)g->s, PARTS, true},
                                      {0}};
    return set_up(e->handle, g->routine, false, operands);
}

tsr_status cuda_set_up_transform(execution *e, const transform_setup *g) {
    const setup_operand operands[] = {{"d1", g->d1, 1, true},
                                      {"d2", g->d2, 1, true},
                                      {"x1", g->x, 1, true},
                                      {"y1", (real *)g->y, 1, false},
                                      {"param", g->parameters, H22 + 1, true},
                                      {0}};
    return set_up(e->handle, g->routine, true, operands);
}
