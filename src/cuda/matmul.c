/* Level-3 products on the GPU: the choice of tile, and how far to split the terms. A batch is never
 * split, so it needs no workspace. */
#include "cuda/matmul.h"

/* TSR_LAUNCH_FAILED promises an untouched output. */
static tsr_status status_after(bool has_written, tsr_status status) {
    return has_written && status == TSR_LAUNCH_FAILED ? TSR_DEVICE_ERROR : status;
}

tsr_status run_launches(tsr_handle h, const char *routine, const batch *members,
                        void (*queue)(launches *l, const void *work), const void *work) {
    launches l = {.handle = h, .members = members, .measuring = true};
    queue(&l, work);
    l.workspace = tsri_begin_product(&l.visit, h->gpu, routine, l.workspace_bytes);
    l.measuring = false;
    queue(&l, work);
    l.visit.status = status_after(l.has_written, l.visit.status);
    return tsri_end_product(&l.visit);
}

void queue_kernel(launches *l, kernel_id kernel, int64_t items, void *arguments) {
    if (l->measuring) return;
    tsri_launch(&l->visit, MODULE, kernel, items, arguments);
    l->has_written |= !l->visit.status;
}

typedef struct {
    kernel_id kernel;
    int columns;
    int blocks;       /* that it takes to keep a multiprocessor busy */
    int fewest_terms; /* that are worth a split */
} tile_shape;

static tile_shape shape_for(int64_t columns) {
    if (columns <= min(2 * NARROW_COLUMNS, MIDDLE_COLUMNS / 2))
        return (tile_shape){MULTIPLY_NARROW_TILES, NARROW_COLUMNS, 6, 64};
    if (columns <= MIDDLE_COLUMNS)
        return (tile_shape){MULTIPLY_MIDDLE_TILES, MIDDLE_COLUMNS, 4, 128};
    return (tile_shape){MULTIPLY_WIDE_TILES, WIDE_COLUMNS, SCALAR_BYTES == 4 ? 2 : 1, 256};
}

static int64_t splits_wanted(const launches *l, const matmul_arguments *m, tile_shape shape) {
    if (l->members || is_batch_invariant(l->handle)) return 1;
    int64_t tiles = m->tiles_down * m->tiles_across;
    if (m->c_shape != GENERAL) tiles = min((tiles + m->tiles_across + 1) / 2, tiles);
    int64_t blocks = (int64_t)shape.blocks * l->handle->gpu->multiprocessors;
    return max(min(blocks / tiles, m->terms / shape.fewest_terms), 1);
}

static void queue_by_threads(launches *l, kernel_id kernel, int64_t threads, matmul_arguments *m) {
    m->items = divide_up(threads * m->members, THREADS);
    queue_kernel(l, kernel, m->items, m);
}

static void queue_tiles(launches *l, matmul_arguments m) {
    /* The narrow tiles have few columns. A complex product rounds differently as its transpose. */
    if (m.left.rows < m.right.rows && m.left.rows <= MIDDLE_COLUMNS &&
        !(IS_COMPLEX && is_batch_invariant(l->handle)))
        m = transposed_product(m);
    tile_shape shape = shape_for(m.right.rows);
    m.tiles_down = divide_up(m.left.rows, TILE_ROWS);
    m.tiles_across = divide_up(m.right.rows, shape.columns);
    m.split_terms = round_up(divide_up(m.terms, splits_wanted(l, &m, shape)), TILE_TERMS);
    m.splits = divide_up(m.terms, m.split_terms);
    m.items = m.members * m.splits * m.tiles_down * m.tiles_across;
    int64_t elements = m.left.rows * m.right.rows;
    if (m.splits == 1) {
        queue_kernel(l, shape.kernel, m.items, &m);
    } else if (l->measuring) {
        l->workspace_bytes = max((int64_t)l->workspace_bytes, m.splits * elements * SCALAR_BYTES);
    } else {
        m.workspace = l->workspace;
        tsri_launch(&l->visit, MODULE, shape.kernel, m.items, &m);
        queue_by_threads(l, FINISH_MATMUL, elements, &m);
    }
}

void queue_product(launches *l, matmul_arguments m) {
    m.members = count_of(l->members);
    if (m.terms == 0) {
        m.alpha = (multiplier){0};
        queue_by_threads(l, FINISH_MATMUL, m.left.rows * m.right.rows, &m);
    } else if (m.members > 1 && max(m.left.rows, m.right.rows) <= TILE_ROWS / 2) {
        m.tiles_down = divide_up(m.left.rows, SMALL_TILE);
        m.tiles_across = divide_up(m.right.rows, SMALL_TILE);
        queue_by_threads(l, MULTIPLY_SMALL_TILES, m.tiles_down * m.tiles_across, &m);
    } else {
        queue_tiles(l, m);
    }
}

static void queue_once(launches *l, const void *work) {
    queue_product(l, *(const matmul_arguments *)work);
}

/* The mirror image is a second product, with the factors exchanged. */
static void queue_with_mirror(launches *l, const void *work) {
    matmul_arguments m = *(const matmul_arguments *)work;
    queue_product(l, m);
    factor left = m.left;
    m.left = m.right;
    m.right = left;
    m.alpha_conjugated = m.c_shape == HERMITIAN;
    m.left.conjugated ^= m.alpha_conjugated;
    m.right.conjugated ^= m.alpha_conjugated;
    m.beta = constant(1);
    queue_product(l, m);
}

/* The transpose of a symmetric matrix is itself, and of a Hermitian one its conjugate. */
static factor factor_of(const matrix *a, const spread *members, int64_t rows, bool on_right) {
    return (factor){
        .at = location_of(a->base, members),
        .step = a->step,
        .rows = rows,
        .shape = a->structure,
        .lower = a->lower,
        .transposed = a->transposed != on_right,
        .conjugated = a->conjugated != (on_right && a->structure == HERMITIAN),
    };
}

tsr_status cuda_matmul_batch(tsr_handle h, const matmul *p, const batch *members) {
    matmul_arguments m = {
        .alpha = p->real_alpha ? real_multiplier_of(h, p->alpha) : multiplier_of(h, p->alpha),
        .beta = p->c_structure == HERMITIAN ? real_multiplier_of(h, p->beta)
                                            : multiplier_of(h, p->beta),
        .left = factor_of(&p->a, members ? &members->a : NULL, p->m, false),
        .right = factor_of(&p->b, members ? &members->b : NULL, p->n, true),
        .c = location_of(p->c, members ? &members->c : NULL),
        .c_row_step = 1,
        .c_column_step = p->ldc,
        .c_shape = p->c_structure,
        .c_lower = p->c_lower,
    };
    m.terms = is_known_zero(m.alpha) ? 0 : p->k;
    bool swapped = has_mirror(&p->b);
    if (!(check_multipliers(p->routine, m.alpha, m.beta) &&
          (!m.terms || (check_location(p->routine, swapped ? "b" : "a", m.left.at) &&
                        check_location(p->routine, swapped ? "a" : "b", m.right.at))) &&
          check_location(p->routine, "c", m.c)))
        return TSR_INVALID_ARGUMENT;
    return run_launches(h, p->routine, members,
                        p->adds_mirror && m.terms ? queue_with_mirror : queue_once, &m);
}

tsr_status cuda_matmul(tsr_handle h, const matmul *p) { return cuda_matmul_batch(h, p, NULL); }

static tsr_status run_each_group(tsr_handle h, const group_list *groups) {
    bool has_written = false;
    for (int64_t group = 0, before = 0; group < groups->count; group++) {
        tsr_status status = groups->run(groups->context, h, group, before);
        if (status) return status_after(has_written, status);
        group_shape shape = groups->shape_of(groups->context, group);
        has_written |= shape.m && shape.n && shape.count;
        before += shape.count;
    }
    return TSR_SUCCESS;
}

/* A query goes first, so that a misaligned argument is refused before any group runs. */
tsr_status cuda_matmul_groups(tsr_handle h, const group_list *groups) {
    bool *querying = &h->gpu->workspace.querying;
    bool only_queries = *querying;
    *querying = true;
    tsr_status status = run_each_group(h, groups);
    *querying = only_queries;
    return status || only_queries ? status : run_each_group(h, groups);
}
