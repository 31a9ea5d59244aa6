/* Level 1 on the GPU. A result for the host goes through the start of the workspace. */
#include "core/overlap.h"
#include "cuda/typed.h"
#include "cuda/vector_arguments.h"

/* Of alpha and of beta. */
static const int reals_in_factors[UPDATE_KINDS][2] = {
    [SCALE] = {PARTS},        [SCALE_BY_REAL] = {1}, [AXPY] = {PARTS},
    [AXPBY] = {PARTS, PARTS}, [ROTATE] = {1, 1},     [TRANSFORM] = {H22 + 1}};

static const char *factor_name(update_kind kind, int which) {
    if (kind == ROTATE) return which ? "s" : "c";
    return which ? "beta" : kind == TRANSFORM ? "param" : "alpha";
}

static update_arguments arguments_for(const vector_update *u) {
    bool in_order = !is_order_free(u);
    return (update_arguments){.x = (number *)u->x.first,
                              .y = (number *)u->y.first,
                              .n = u->n,
                              .incx = u->x.inc,
                              .incy = u->y.inc,
                              .items = in_order ? 1 : divide_up(u->n, VECTOR_ITEM),
                              .kind = u->kind,
                              .in_order = in_order};
}

void launch_copy(visit *v, int64_t n, out_vector from, out_vector to) {
    update_arguments m = arguments_for(&(vector_update){COPY, n, from, to, NULL, NULL, NULL});
    tsri_launch(v, MODULE, UPDATE_VECTORS, m.items, &m);
}

tsr_status cuda_update_vectors(tsr_handle h, const vector_update *u) {
    update_arguments m = arguments_for(u);
    for (int which = 0; which < 2; which++) {
        const real *given = which ? u->beta : u->alpha;
        int reals = reals_in_factors[u->kind][which];
        if (reals == 0) continue;
        if (!h->scalars_on_device)
            memcpy(m.given[which], given, reals * sizeof(real));
        else if (check_alignment(u->routine, factor_name(u->kind, which), given,
                                 reals == PARTS ? SCALAR_BYTES : REAL_BYTES))
            m.on_device[which] = given;
        else
            return TSR_INVALID_ARGUMENT;
    }
    if (!(check_aligned(u->routine, "x", m.x) && check_aligned(u->routine, "y", m.y)))
        return TSR_INVALID_ARGUMENT;
    visit v;
    tsri_begin_product(&v, h->gpu, u->routine, 0);
    tsri_launch(&v, MODULE, UPDATE_VECTORS, m.items, &m);
    return tsri_end_product(&v);
}

static int result_bytes(reduction_kind kind) {
    if (kind >= LARGEST || kind == DOT_IN_DOUBLE) return 8;
    return kind >= ABSOLUTE_SUM ? REAL_BYTES : SCALAR_BYTES;
}

/* The number of items fixes the order of the sums. It depends on n and the model of GPU alone. */
tsr_status cuda_reduce_vectors(tsr_handle h, const vector_reduction *r) {
    enum { RESULT_ROOM = 16 };
    int64_t pieces = r->n / VECTOR_ITEM + (r->n % VECTOR_ITEM > 0);
    reduction_arguments m = {
        .start = multiplier_of(h, (const scalar *)r->start),
        .x = (const number *)r->x.first,
        .y = (const number *)r->y.first,
        .result = r->result,
        .n = r->n,
        .incx = r->x.inc,
        .incy = r->y.inc,
        .items = clamp(pieces, 1, TALLIES_PER_MULTIPROCESSOR * h->gpu->multiprocessors),
        .kind = r->kind,
    };
    bool to_host = !h->scalars_on_device;
    if (!((r->n == 0 ||
           (check_aligned(r->routine, "x", m.x) && check_aligned(r->routine, "y", m.y))) &&
          check_multiplier(r->routine, "sb", m.start) &&
          (to_host || check_alignment(r->routine, "result", m.result, result_bytes(r->kind)))))
        return TSR_INVALID_ARGUMENT;

    visit v;
    size_t bytes = RESULT_ROOM + (m.items > 1 ? m.items * sizeof(tally) : 0);
    char *workspace = to_host ? tsri_begin_for_host(&v, h->gpu, r->routine, bytes)
                              : tsri_begin_product(&v, h->gpu, r->routine, m.items > 1 ? bytes : 0);
    if (workspace) m.tallies = (tally *)(workspace + RESULT_ROOM);
    if (to_host) m.result = workspace;
    tsri_launch(&v, MODULE, REDUCE_VECTORS, m.items, &m);
    if (m.items > 1) tsri_launch(&v, MODULE, FINISH_REDUCTION, 1, &m);
    if (to_host) tsri_fetch(&v, r->result, workspace, result_bytes(r->kind));
    return tsri_end_product(&v);
}

typedef struct {
    const char *name;
    real *reals;
    int count;
    bool written;
} setup_operand;

static tsr_status set_up_for_host(gpu *g, const char *routine, const setup_operand *operands,
                                  setup_arguments *m) {
    visit v;
    m->copy = tsri_begin_for_host(&v, g, routine, sizeof m->given);
    if (!m->copy) return tsri_end_product(&v);
    for (int k = 0, at = 0; operands[k].name; at += operands[k++].count) {
        memcpy(m->given + at, operands[k].reals, operands[k].count * sizeof(real));
        m->operands[k] = m->copy + at;
    }
    tsri_launch(&v, MODULE, SET_UP_ROTATION, 1, m);
    tsri_fetch(&v, m->given, m->copy, sizeof m->given);
    for (int k = 0, at = 0; operands[k].name && !v.status; at += operands[k++].count)
        if (operands[k].written)
            memcpy(operands[k].reals, m->given + at, operands[k].count * sizeof(real));
    return tsri_end_product(&v);
}

/* The operands end with one that has no name. */
static tsr_status set_up(tsr_handle h, const char *routine, bool modified,
                         const setup_operand *operands) {
    setup_arguments m = {.modified = modified};
    if (!h->scalars_on_device) return set_up_for_host(h->gpu, routine, operands, &m);
    for (int k = 0; operands[k].name; k++) {
        m.operands[k] = operands[k].reals;
        if (!check_alignment(routine, operands[k].name, m.operands[k], REAL_BYTES))
            return TSR_INVALID_ARGUMENT;
    }
    visit v;
    tsri_begin_product(&v, h->gpu, routine, 0);
    tsri_launch(&v, MODULE, SET_UP_ROTATION, 1, &m);
    return tsri_end_product(&v);
}

tsr_status cuda_set_up_rotation(tsr_handle h, const rotation_setup *g) {
    const setup_operand operands[] = {{"a", (real *)g->a, PARTS, true},
                                      {"b", (real *)g->b, PARTS, !IS_COMPLEX},
                                      {"c", g->c, 1, true},
                                      {"s", (real *)g->s, PARTS, true},
                                      {0}};
    return set_up(h, g->routine, false, operands);
}

tsr_status cuda_set_up_transform(tsr_handle h, const transform_setup *g) {
    const setup_operand operands[] = {{"d1", g->d1, 1, true},
                                      {"d2", g->d2, 1, true},
                                      {"x1", g->x, 1, true},
                                      {"y1", (real *)g->y, 1, false},
                                      {"param", g->parameters, H22 + 1, true},
                                      {0}};
    return set_up(h, g->routine, true, operands);
}
