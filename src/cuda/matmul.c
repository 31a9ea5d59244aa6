/* Level-3 products on the GPU: the choice of tile, and how far to split the terms. A batch is never
 * split, so it needs no workspace. */
#include "cuda/typed.h"

static tile_shape shape_for(int64_t columns) {
    if (columns <= min(2 * NARROW_COLUMNS, MIDDLE_COLUMNS / 2))
        return (tile_shape){"multiply_narrow_tiles", NARROW_COLUMNS, 6, 64};
    if (columns <= MIDDLE_COLUMNS)
        return (tile_shape){"multiply_middle_tiles", MIDDLE_COLUMNS, 4, 128};
    return (tile_shape){"multiply_wide_tiles", WIDE_COLUMNS, SCALAR_BYTES == 4 ? 2 : 1, 256};
}

static void exchange_factors(matmul_arguments *m) {
    factor left = m->left;
    m->left = m->right;
    m->right = left;
}

/* The same product, told as its transpose. C must be general. */
static void transpose(matmul_arguments *m) {
    exchange_factors(m);
    m->c = (stepped_matrix){m->c.first, m->c.column_step, m->c.row_step, !m->c.by_rows};
}

static void queue_tiles(visit *v, matmul_arguments *m) {
    bool invariant = is_batch_invariant(v->handle);
    /* The narrow tiles have few columns. A complex product rounds differently as its transpose. */
    if (m->left.rows < m->right.rows && m->left.rows <= MIDDLE_COLUMNS &&
        !(IS_COMPLEX && invariant))
        transpose(m);
    tile_shape shape = shape_for(m->right.rows);
    m->tiles_down = divide_up(m->left.rows, TILE_ROWS);
    m->tiles_across = divide_up(m->right.rows, shape.width);
    int64_t tiles = m->tiles_down * m->tiles_across;
    int64_t busy = m->c_shape == GENERAL ? tiles : min((tiles + m->tiles_across + 1) / 2, tiles);
    int64_t wanted = m->in_batch || invariant ? 1 : splits_for(v->gpu, shape, busy, m->terms);
    m->split_terms = round_up(divide_up(m->terms, wanted), TILE_TERMS);
    m->splits = divide_up(m->terms, m->split_terms);
    if (m->splits > 1)
        m->workspace = tsri_workspace(v, m->splits * m->left.rows * m->right.rows * SCALAR_BYTES);
    LAUNCH(v, shape.kernel, m->members * m->splits * tiles, m);
}

void queue_product(visit *v, matmul_arguments m) {
    if (m.c.by_rows) transpose(&m);
    if (m.terms == 0) {
        m.alpha = (multiplier){0};
    } else if (m.members > 1 && max(m.left.rows, m.right.rows) <= TILE_ROWS / 2) {
        m.tiles_down = divide_up(m.left.rows, SMALL_TILE);
        m.tiles_across = divide_up(m.right.rows, SMALL_TILE);
        int64_t tiles = m.members * m.tiles_down * m.tiles_across;
        LAUNCH(v, "multiply_small_tiles", divide_up(tiles, THREADS), &m);
    } else {
        queue_tiles(v, &m);
    }
    if (m.terms == 0 || m.splits > 1)
        LAUNCH(v, "finish_matmul", divide_up(m.members * m.left.rows * m.right.rows, THREADS), &m);
    v->has_written = true;
}

/* The transpose of a symmetric matrix is itself, and of a Hermitian one its conjugate. */
static factor factor_of(const matrix *a, int64_t rows, bool on_right) {
    return (factor){.step = a->step,
                    .rows = rows,
                    .shape = a->structure,
                    .lower = a->lower,
                    .transposed = a->transposed != on_right,
                    .conjugated = a->conjugated != (on_right && a->structure == HERMITIAN)};
}

tsr_status cuda_matmul_batch(execution *e, const matmul *p, const matmul_members *members) {
    visit v = typed_visit(e->handle, p->routine);
    matmul_arguments m = {.left = factor_of(&p->a, p->m, false),
                          .right = factor_of(&p->b, p->n, true),
                          .c = {.row_step = 1, .column_step = p->ldc},
                          .members = max(members->count, 1),
                          .c_shape = p->c_structure,
                          .c_lower = p->c_lower,
                          .in_batch = members->count};
    m.alpha = multiplier_of(&v, "alpha", p->alpha, p->real_alpha);
    m.beta = multiplier_of(&v, "beta", p->beta, p->c_structure == HERMITIAN);
    m.terms = is_known_zero(m.alpha) ? 0 : p->k;
    bool swapped = has_mirror(&p->b);
    if (m.terms) m.left.at = location_of(&v, swapped ? "b" : "a", p->a.base, members->a);
    if (m.terms) m.right.at = location_of(&v, swapped ? "a" : "b", p->b.base, members->b);
    m.c.first = location_of(&v, "c", p->c, members->c);
    queue_product(&v, m);
    if (p->adds_mirror && m.terms) { /* a second product, which needs no more workspace */
        exchange_factors(&m);
        m.alpha_conjugated = m.c_shape == HERMITIAN;
        m.left.conjugated ^= m.alpha_conjugated;
        m.right.conjugated ^= m.alpha_conjugated;
        m.beta = (multiplier){.value = 1};
        queue_product(&v, m);
    }
    return tsri_leave(&v);
}

tsr_status cuda_matmul(execution *e, const matmul *p) {
    return cuda_matmul_batch(e, p, SINGLE_CALL(matmul_members));
}

static tsr_status run_each_group(execution *e, const group_list *groups) {
    bool has_written = false;
    for (int64_t group = 0, before = 0; group < groups->count; group++) {
        matmul product;
        matmul_members members;
        bool has_work = groups->view_of(groups->context, group, before, &product, &members);
        tsr_status status = has_work ? cuda_matmul_batch(e, &product, &members) : TSR_SUCCESS;
        if (status) return has_written && status == TSR_LAUNCH_FAILED ? TSR_DEVICE_ERROR : status;
        group_shape shape = groups->shape_of(groups->context, group);
        has_written |= shape.m && shape.n && shape.count;
        before += shape.count;
    }
    return TSR_SUCCESS;
}

/* A query goes first, so that a misaligned argument is refused before any group runs. */
tsr_status cuda_matmul_groups(execution *e, const group_list *groups) {
    bool *querying = &gpu_of(e->handle)->workspace.querying;
    bool only_queries = *querying;
    *querying = true;
    tsr_status status = run_each_group(e, groups);
    *querying = only_queries;
    return status || only_queries ? status : run_each_group(e, groups);
}
