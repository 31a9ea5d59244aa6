/* Level-3 products on the GPU: from a call to a product, and the choice of its method. */
#include "cuda/matmul/matmul.h"

/* Regions can have few columns but not few rows, so a C with up to so many rows, and more columns,
 * goes as its transpose. */
enum { MOST_FEW_ROWS = 64 / PARTS };

static void exchange_factors(matmul_arguments *m) { SWAP(m->left, m->right); }

/* Tells the same product as its transpose. */
static void transpose(matmul_arguments *m) {
    assert(m->c_shape == GENERAL);
    exchange_factors(m);
    SWAP(m->c.row_step, m->c.column_step);
    m->c.by_rows = !m->c.by_rows;
}

static bool has_few_rows(const matmul_arguments *m) {
    return m->left.rows < m->right.rows && m->left.rows <= MOST_FEW_ROWS;
}

void queue_product(visit *v, matmul_arguments m) {
    assert(m.left.rows > 0 && m.right.rows > 0 && m.members > 0);
    if (m.c.by_rows) transpose(&m); /* the kernels' threads go down C's columns */
    /* A complex product rounds differently as its transpose, and as a small member. */
    bool keeps_order = IS_COMPLEX && is_batch_invariant(v->handle);
    if (m.terms == 0) {
        queue_scaling(v, &m);
    } else if (goes_by_mirrors(v, &m)) {
        queue_mirrors(v, &m);
    } else if (has_small_members(&m) && !keeps_order) {
        queue_small_members(v, &m);
    } else {
        if (has_few_rows(&m) && !keeps_order) transpose(&m);
        queue_regions(v, &m);
    }
    v->has_written = true;
}

/* ---- Single calls and batches ---- */

/* The right factor is op(B) transposed. The transpose of a symmetric matrix is itself, and that of
 * a Hermitian one is its conjugate. */
static matmul_factor factor_of(const matrix *a, int64_t rows, bool on_right) {
    return (matmul_factor){.step = a->step,
                           .rows = rows,
                           .shape = a->structure,
                           .lower = a->lower,
                           .transposed = a->transposed != on_right,
                           .conjugated = a->conjugated != (on_right && a->structure == HERMITIAN)};
}

/* The second product of syr2k or her2k, which adds the mirror image of the first. It has the same
 * shape, and so needs no more workspace. */
static matmul_arguments mirror_of(matmul_arguments m) {
    exchange_factors(&m);
    if (m.c_shape == HERMITIAN) {
        m.alpha_conjugated = true;
        m.left.conjugated = !m.left.conjugated;
        m.right.conjugated = !m.right.conjugated;
    }
    m.beta = (multiplier){.value = 1};
    return m;
}

tsr_status cuda_matmul_batch(execution *e, const matmul *p, const matmul_members *members) {
    visit v = typed_visit(e->handle, p->routine);
    matmul_arguments m = {.left = factor_of(&p->a, p->m, false),
                          .right = factor_of(&p->b, p->n, true),
                          .c = {.row_step = 1, .column_step = p->ldc},
                          .members = max(members->count, 1),
                          .c_shape = p->c_structure,
                          .c_lower = p->c_lower,
                          .in_batch = members->count > 0};
    m.alpha = multiplier_of(&v, "alpha", p->alpha, p->real_alpha);
    m.beta = multiplier_of(&v, "beta", p->beta, p->c_structure == HERMITIAN);
    m.terms = is_known_zero(m.alpha) ? 0 : p->k;
    if (m.terms > 0) {
        /* In symm from the right, the view's B is the caller's a. */
        bool names_swapped = has_mirror(&p->b);
        m.left.at = location_of(&v, names_swapped ? "b" : "a", p->a.base, members->a);
        m.right.at = location_of(&v, names_swapped ? "a" : "b", p->b.base, members->b);
    }
    m.c.first = location_of(&v, "c", p->c, members->c);

    queue_product(&v, m);
    if (p->adds_mirror && m.terms > 0) queue_product(&v, mirror_of(m));
    return tsri_leave(&v);
}

tsr_status cuda_matmul(execution *e, const matmul *p) {
    return cuda_matmul_batch(e, p, SINGLE_CALL(matmul_members));
}

/* ---- Groups ---- */

/* Each group is a visit of its own, which does not know what the earlier ones have written. */
static tsr_status run_each_group(execution *e, const group_list *groups) {
    bool has_written = false;
    int64_t members_before = 0;
    for (int64_t group = 0; group < groups->count; group++) {
        matmul product;
        matmul_members members;
        if (groups->view_of(groups->context, group, members_before, &product, &members)) {
            tsr_status status = cuda_matmul_batch(e, &product, &members);
            if (status == TSR_LAUNCH_FAILED && has_written) return TSR_DEVICE_ERROR;
            if (status) return status;
        }
        group_shape shape = groups->shape_of(groups->context, group);
        if (shape.m > 0 && shape.n > 0 && shape.count > 0) has_written = true;
        members_before += shape.count;
    }
    return TSR_SUCCESS;
}

/* A query goes first, so that a misaligned argument is refused before any group runs. */
tsr_status cuda_matmul_groups(execution *e, const group_list *groups) {
    workspace_state *workspace = &gpu_of(e->handle)->workspace;
    bool caller_is_querying = workspace->querying;
    workspace->querying = true;
    tsr_status status = run_each_group(e, groups);
    workspace->querying = caller_is_querying;
    if (status || caller_is_querying) return status;
    return run_each_group(e, groups);
}
