/* Level 1 on the GPU. */
#include "core/overlap.h"
#include "cuda/typed.h"
#include "cuda/vector/arguments.h"

#include <string.h>

KERNELS_OF(vectors) = {"update_vectors", "reduce_vectors", "set_up_rotation", NULL};

static void take_factors(visit *v, const vector_update *u, multiplier *factors) {
    if (u->kind == TRANSFORM) {
        for (int k = 0; k < ROTM_PARAMETERS; k++)
            factors[k] = multiplier_of(v, "param", (const real *)u->alpha + k, true);
    } else if (is_rotation(u->kind)) {
        factors[0] = multiplier_of(v, "c", u->alpha, true);
        factors[1] = multiplier_of(v, "s", u->beta, u->kind == ROTATE);
    } else {
        bool is_real = u->kind == SCALE_BY_REAL;
        factors[0] = multiplier_of(v, "alpha", u->alpha, is_real);
        factors[1] = multiplier_of(v, "beta", u->beta, is_real);
    }
}

tsr_status cuda_update_vectors(execution *e, const vector_update *u) {
    visit v = typed_visit(e->handle, u->routine);
    update_arguments m = {.n = u->n, .incx = u->x.inc, .incy = u->y.inc, .kind = u->kind};
    take_factors(&v, u, m.factors);
    m.x = numbers_at(&v, "x", u->x.first);
    m.y = numbers_at(&v, "y", u->y.first);
    m.in_order = !is_order_free(u);
    LAUNCH(&v, "update_vectors", m.in_order ? 1 : divide_up(u->n, PIECE_LENGTH), &m);
    return tsri_leave(&v);
}

static int result_bytes(reduction_kind kind) {
    switch (kind) {
    case LARGEST:
    case SMALLEST: return sizeof(int64_t);
    case ABSOLUTE_SUM:
    case NORM: return REAL_BYTES;
    default: return kind == DOT_IN_DOUBLE ? sizeof(double) : sizeof(scalar);
    }
}

tsr_status cuda_reduce_vectors(execution *e, const vector_reduction *r) {
    visit v = typed_visit(e->handle, r->routine);
    reduction_arguments m = {.n = r->n, .incx = r->x.inc, .incy = r->y.inc, .kind = r->kind};
    if (r->n > 0) {
        m.x = numbers_at(&v, "x", r->x.first);
        m.y = numbers_at(&v, "y", r->y.first);
    }
    m.start = multiplier_of(&v, "sb", r->start, true);
    int bytes = result_bytes(r->kind);
    /* A result on the host is copied there, and may have any address. */
    int alignment = e->handle->scalars_on_device ? bytes : 1;
    m.stage.result = aligned_to(alignment, &v, "result", r->result);
    int64_t pieces = (r->n - 1) / PIECE_LENGTH + 1; /* without overflow */
    tsri_reduce(&v, "reduce_vectors", pieces, &m, &m.stage, bytes);
    return tsri_leave(&v);
}

/* ---- rotg and rotmg ---- */

typedef struct {
    const char *name;
    real *reals;
    int count;
    bool written;
} setup_operand;

static void set_up_in_place(visit *v, const setup_operand *operands, int count,
                            setup_arguments *m) {
    for (int k = 0; k < count; k++)
        m->operands[k] = aligned_to(REAL_BYTES, v, operands[k].name, operands[k].reals);
    tsri_launch(v, "set_up_rotation", 1, m);
}

/* Operands on the host go to the device inside the kernel's arguments, and come back through the
 * workspace. */
static void set_up_in_copy(visit *v, const setup_operand *operands, int count, setup_arguments *m) {
    m->copy = tsri_workspace_for_host(v, sizeof m->given);
    if (!m->copy) return; /* in a query, or after a failure */
    for (int k = 0; k < count; k++) {
        int at = k * SETUP_OPERAND_REALS;
        assert(operands[k].count <= (k + 1 < count ? SETUP_OPERAND_REALS : SETUP_REALS - at));
        memcpy(m->given + at, operands[k].reals, operands[k].count * sizeof(real));
        m->operands[k] = m->copy + at;
    }
    tsri_launch(v, "set_up_rotation", 1, m);
    if (!tsri_fetch(v, m->given, sizeof m->given)) return;
    for (int k = 0; k < count; k++) {
        const real *result = m->given + k * SETUP_OPERAND_REALS;
        if (operands[k].written)
            memcpy(operands[k].reals, result, operands[k].count * sizeof(real));
    }
}

static tsr_status set_up(tsr_handle h, const char *routine, bool modified,
                         const setup_operand *operands, int count) {
    assert(count <= SETUP_OPERANDS);
    visit v = typed_visit(h, routine);
    setup_arguments m = {.modified = modified};
    if (h->scalars_on_device)
        set_up_in_place(&v, operands, count, &m);
    else
        set_up_in_copy(&v, operands, count, &m);
    return tsri_leave(&v);
}

tsr_status cuda_set_up_rotation(execution *e, const rotation_setup *g) {
    const setup_operand operands[] = {
        {.name = "a", .reals = (real *)g->a, .count = PARTS, .written = true},
        {.name = "b", .reals = (real *)g->b, .count = PARTS, .written = !IS_COMPLEX},
        {.name = "c", .reals = g->c, .count = 1, .written = true},
        {.name = "s", .reals = (real *)g->s, .count = PARTS, .written = true},
    };
    return set_up(e->handle, g->routine, false, operands, sizeof operands / sizeof *operands);
}

tsr_status cuda_set_up_transform(execution *e, const transform_setup *g) {
    const setup_operand operands[] = {
        {.name = "d1", .reals = g->d1, .count = 1, .written = true},
        {.name = "d2", .reals = g->d2, .count = 1, .written = true},
        {.name = "x1", .reals = g->x, .count = 1, .written = true},
        {.name = "y1", .reals = (real *)g->y, .count = 1, .written = false},
        {.name = "param", .reals = g->parameters, .count = ROTM_PARAMETERS, .written = true},
    };
    return set_up(e->handle, g->routine, true, operands, sizeof operands / sizeof *operands);
}
