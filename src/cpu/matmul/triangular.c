/* trmm and trsm. The triangle is halved until it is small, and the rectangles between the halves go
 * to the general product. The cuts follow from its order alone.
 *
 * Everything is told as C = B T, with T = op(A). From the left, T, B and C are the transposes. So
 * the "lanes", which are independent, are rows from the right and columns from the left. */
#include "core/divide.h"
#include "cpu/matmul/matmul.h"

/* The largest triangle that is not halved. A strip of its lanes fills half of the L1 cache. */
enum { SMALL = 64 };

typedef struct {
    const triangular_matmul *p;
    bool solves;
    bool forwards; /* T is upper triangular */
    matrix t;      /* as if it were general */
    int64_t order, lanes;
    int tasks;
} plan;

static int64_t offset_of(const plan *s, int64_t lane, int64_t column, int64_t ld) {
    return s->p->from_right ? lane + column * ld : column + lane * ld;
}

static bool find_reciprocals(const triangle_product *block, scalar *reciprocals) {
    for (int64_t j = 0; j < block->order; j++) {
        scalar diagonal = block->t[j * (block->row_step + block->column_step)];
        if (!has_safe_reciprocal(diagonal)) return false;
        reciprocals[j] = reciprocal_of(diagonal);
    }
    return true;
}

/* A lower triangle is an upper one, counted from its end. */
static void run_kernel(const plan *s, triangle_product *block, const scalar *b, int64_t ldb,
                       scalar *c, int64_t ldc) {
    const matmul_kernels *k = active_matmul_kernels();
    int64_t first = s->forwards ? 0 : block->order - 1;
    block->b = b + first * ldb;
    block->c = c + first * ldc;
    block->ldb = s->forwards ? ldb : -ldb;
    block->ldc = s->forwards ? ldc : -ldc;
    (s->solves ? k->solve_with_triangle : k->multiply_by_triangle)(block);
}

NOT_INLINE void apply_small(const plan *s, range lanes, range columns, const scalar *alpha) {
    const triangular_matmul *p = s->p;
    int64_t direction = s->forwards ? 1 : -1;
    int64_t first = s->forwards ? columns.begin : columns.end - 1;
    triangle_product block;
    block.rows = length_of(lanes);
    block.order = length_of(columns);
    block.t = s->t.base + first * (s->t.step + 1);
    block.row_step = direction * row_step_of(&s->t);
    block.column_step = direction * column_step_of(&s->t);
    block.unit = p->a.unit;
    block.conjugated = p->a.conjugated;
    block.alpha = alpha;
    scalar reciprocals[SMALL];
    bool has_reciprocals = s->solves && !block.unit && find_reciprocals(&block, reciprocals);
    block.reciprocals = has_reciprocals ? reciprocals : NULL;
    const scalar *b = p->b + offset_of(s, lanes.begin, columns.begin, p->ldb);
    scalar *c = p->c + offset_of(s, lanes.begin, columns.begin, p->ldc);
    if (p->from_right) {
        run_kernel(s, &block, b, p->ldb, c, p->ldc);
        return;
    }
    const matmul_kernels *k = active_matmul_kernels();
    _Alignas(64) scalar strip[TALLEST_TILE * SMALL];
    for (int64_t done = 0; done < length_of(lanes); done += k->tile_rows) {
        block.rows = min(length_of(lanes) - done, k->tile_rows);
        k->transpose(block.order, block.rows, b + done * p->ldb, p->ldb, strip, k->tile_rows);
        run_kernel(s, &block, strip, k->tile_rows, strip, k->tile_rows);
        k->transpose(block.rows, block.order, strip, k->tile_rows, c + done * p->ldc, p->ldc);
    }
}

/* C(:, to) = alpha B(:, from) T(from, to) + beta C(:, to) */
NOT_INLINE void apply_rectangle(execution *e, const plan *s, range lanes, range from, range to,
                                const scalar *alpha, const scalar *beta) {
    const triangular_matmul *p = s->p;
    matrix t = corner_of(s->t, from.begin, to.begin);
    matrix b = {.base = p->b + offset_of(s, lanes.begin, from.begin, p->ldb), .step = p->ldb};
    scalar *c = p->c + offset_of(s, lanes.begin, to.begin, p->ldc);
    matmul product = {length_of(lanes), length_of(to),  length_of(from), b, t, c,
                      p->ldc,           .alpha = alpha, .beta = beta};
    if (!p->from_right) SWAP(product.m, product.n);
    if (!p->from_right) product.a = transpose_of(t), product.b = b;
    /* Dot products depend on the number of lanes, so they need a call that no thread count cuts. */
    if (s->lanes <= FEW)
        cpu_matmul(e, &product);
    else
        matmul_by_chains(e, &product);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the columns */
static void apply(execution *e, const plan *s, range lanes, range columns, const scalar *alpha) {
    static const scalar minus_one = -1;
    if (length_of(columns) <= SMALL) {
        apply_small(s, lanes, columns, alpha);
        return;
    }
    /* A few halvings would each pass over all the lanes, so those go in slabs that stay cached. */
    int64_t slab = round_up(NEAR_SCALARS / 2 / length_of(columns), TALLEST_TILE);
    if (length_of(columns) <= 4 * SMALL && length_of(lanes) >= 2 * slab) {
        for (int64_t i = lanes.begin; i < lanes.end; i += slab)
            apply(e, s, piece_at(i, slab, lanes.end), columns, alpha);
        return;
    }
    int64_t middle = columns.begin + round_up(length_of(columns) / 2, SMALL);
    range early = s->forwards ? (range){columns.begin, middle} : (range){middle, columns.end};
    range late = s->forwards ? (range){middle, columns.end} : (range){columns.begin, middle};
    apply(e, s, lanes, s->solves ? early : late, alpha);
    apply_rectangle(e, s, lanes, early, late, s->solves ? &minus_one : alpha,
                    s->solves ? alpha : &one);
    apply(e, s, lanes, s->solves ? late : early, s->solves ? &one : alpha);
}

static void apply_task(UNUSED execution *e, const void *context, int task) {
    const plan *s = context;
    apply(e, s, even_part(s->lanes, LINE, s->tasks, task), (range){0, s->order}, s->p->alpha);
}

/* One lane without a factor is a call of level 2, whose vectors run along the triangle. */
static tsr_status apply_to_vector(execution *e, const triangular_matmul *p, bool solves) {
    int64_t n = max(p->m, p->n);
    matrix a = p->a;
    a.transposed ^= p->from_right;
    a.below = a.lower ? n - 1 : -a.unit;
    a.above = a.lower ? -a.unit : n - 1;
    in_vector b = {p->b, p->from_right ? p->ldb : 1};
    out_vector c = {p->c, p->from_right ? p->ldc : 1};
    return solves ? cpu_solve_vector(e, &(vector_solve){n, a, c, p->routine})
                  : cpu_matvec(e, &(matvec){n, n, a, b, .z = c});
}

static tsr_status apply_triangle(execution *e, const triangular_matmul *p, bool solves) {
    if (*p->alpha == 0) {
        scale_matrix(&(matmul){.m = p->m, .n = p->n, .c = p->c, .ldc = p->ldc, .beta = &zero});
        return TSR_SUCCESS;
    }
    if ((p->from_right ? p->m : p->n) == 1 && *p->alpha == 1) return apply_to_vector(e, p, solves);
    bool transposed = p->a.transposed == p->from_right;
    plan s = {.p = p,
              .solves = solves,
              .forwards = p->a.lower == transposed,
              .t = {.base = p->a.base,
                    .step = p->a.step,
                    .transposed = transposed,
                    .conjugated = p->a.conjugated},
              .order = p->from_right ? p->n : p->m,
              .lanes = p->from_right ? p->m : p->n};
    /* Threads take lanes of their own if there are enough to pay for each packing the triangle,
     * or from the right for the lines of C that they split. Otherwise they share the rectangles,
     * which keep one busy for each 4 SMALL of the order. */
    int64_t nanoseconds = time_to_multiply(p->m, p->n, s.order / 2 + 8);
    s.tasks = nanoseconds < BRIEF_NS ? 1 : tsri_threads_worth(e, nanoseconds);
    int64_t fewest_lanes = s.order > 4 * SMALL || p->from_right ? 2 * TALLEST_TILE : 2 * FEW;
    if (s.tasks == 1 || s.lanes < clamp(s.order / (4 * SMALL), 2, s.tasks) * fewest_lanes) {
        apply(e, &s, (range){0, s.lanes}, (range){0, s.order}, p->alpha);
        return TSR_SUCCESS;
    }
    s.tasks = (int)min(s.tasks, s.lanes / fewest_lanes);
    tsri_run(e, &(job){apply_task, &s, s.tasks, nanoseconds, .sweep = false});
    return TSR_SUCCESS;
}

tsr_status cpu_multiply_triangular(execution *e, const triangular_matmul *p) {
    return apply_triangle(e, p, false);
}

tsr_status cpu_solve_matrix(execution *e, const triangular_matmul *p) {
    return apply_triangle(e, p, true);
}
