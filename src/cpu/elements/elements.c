/* geam and dgmm: choosing the formula, and giving each thread a part of C. */
#include "cpu/elements/blocks.h"

enum {
    /* With fewer columns for each task, whole columns would share out unevenly. */
    FEWEST_COLUMNS_PER_TASK = 8,
    /* Only whole cache lines of C can pass the caches by, so a column must have many. */
    FEWEST_STREAMED_ROWS = 16 * CACHE_LINE,
};

typedef struct {
    const element_block *whole;
    int tasks;
} element_job;

/* Tasks take whole columns if they can. A tall C is cut into rows instead if it has few columns, or
 * if op(A) lies along the rows. */
static void combine_task(UNUSED execution *e, const void *shared, int task) {
    const element_job *work = shared;
    const element_block *whole = work->whole;
    range rows = {0, whole->rows};
    range columns = {0, whole->columns};
    bool has_few_columns = whole->columns < FEWEST_COLUMNS_PER_TASK * work->tasks;
    if (whole->rows > whole->columns && (whole->a.transposed || has_few_columns))
        rows = even_part(whole->rows, CACHE_LINE, work->tasks, task);
    else
        columns =
            even_part(whole->columns, whole->a.transposed ? CACHE_LINE : 1, work->tasks, task);
    if (length_of(rows) <= 0 || length_of(columns) <= 0) return;
    element_block part = block_within(whole, rows, columns);
    combine_part(&part);
}

/* How many whole matrices are read or written. */
INLINE int matrices_of(element_formula formula) {
    if (formula == ZEROS) return 1;
    return formula == SUMMED ? 3 : 2;
}

/* A call that would evict its own stores from L3 need not fetch what it overwrites. In place, that
 * has been fetched anyway. */
INLINE bool is_worth_streaming(const element_block *whole, int64_t scalars) {
    return scalars >= machine()->operands.beyond_l3 / SCALAR_BYTES && !is_in_place(whole) &&
           whole->rows >= FEWEST_STREAMED_ROWS &&
           (!whole->a.transposed || whole->columns >= CACHE_LINE);
}

/* This sets `far` and `streams`. */
static void combine_in_tasks(execution *e, element_block *whole) {
    int64_t scalars = whole->rows * whole->columns * matrices_of(whole->formula);
    int64_t nanoseconds = time_to_read(scalars);
    int tasks = tsri_threads_worth(e, nanoseconds);
    whole->far = scalars / tasks > machine()->l2_bytes / SCALAR_BYTES;
    whole->streams = is_worth_streaming(whole, scalars);
    if (tasks == 1) {
        combine_part(whole);
        return;
    }
    element_job work = {.whole = whole, .tasks = tasks};
    tsri_run(
        e,
        &(job){.run = combine_task, .shared = &work, .tasks = tasks, .nanoseconds = nanoseconds});
}

/* ---- geam ---- */

/* A factor of 0 leaves its matrix unread. */
INLINE element_operand operand_of(const matrix *x, const scalar *factor) {
    if (*factor == 0) return (element_operand){0};
    return (element_operand){.start = x->base,
                             .step = x->step,
                             .factor = factor,
                             .transposed = x->transposed,
                             .conjugated = x->conjugated};
}

INLINE element_formula formula_for(const element_operand *a, const element_operand *b) {
    if (b->start) return SUMMED;
    if (!a->start) return ZEROS;
    return *a->factor == 1 ? COPIED : SCALED;
}

/* Whether each of its columns follows straight on from the one before. */
INLINE bool is_tight(const element_operand *x, int64_t rows) {
    return !x->start || (!x->transposed && x->step == rows);
}

tsr_status cpu_add_matrices(execution *e, const matrix_sum *p) {
    element_operand a = operand_of(&p->a, p->alpha);
    element_operand b = operand_of(&p->b, p->beta);
    /* The kernels want a lone operand to be A, and likewise a lone transposed one. */
    bool swaps = !a.start || (b.transposed && !a.transposed);
    element_block whole = {.rows = p->m,
                           .columns = p->n,
                           .a = swaps ? b : a,
                           .b = swaps ? a : b,
                           .c = p->c,
                           .ldc = p->ldc};
    whole.formula = formula_for(&whole.a, &whole.b);
    if (p->ldc == p->m && is_tight(&a, p->m) && is_tight(&b, p->m)) {
        whole.rows = p->m * p->n;
        whole.columns = 1;
    }
    combine_in_tasks(e, &whole);
    return TSR_SUCCESS;
}

/* ---- dgmm ---- */

/* The kernel wants an x that runs down the rows to be contiguous, so a strided one is copied. */
static void multiply_by_strided_rows(execution *e, const element_block *whole, in_vector x) {
    _Alignas(CACHE_LINE_BYTES) scalar buffer[CHUNK];
    for (int64_t i = 0; i < whole->rows; i += CHUNK) {
        range rows = piece_at(i, CHUNK, whole->rows);
        gather(x, rows, buffer);
        element_block slab = block_within(whole, rows, (range){0, whole->columns});
        slab.b.start = buffer;
        combine_in_tasks(e, &slab);
    }
}

tsr_status cpu_multiply_diagonal(execution *e, const diagonal_product *p) {
    /* With an increment of 0, x is one number, and the side makes no difference. */
    bool by_columns = p->from_right || p->x.inc == 0;
    element_block whole = {.formula = by_columns ? BY_COLUMNS : BY_ROWS,
                           .rows = p->m,
                           .columns = p->n,
                           .a = {.start = p->a.base, .step = p->a.step},
                           .c = p->c,
                           .ldc = p->ldc};
    if (by_columns || p->x.inc == 1) {
        whole.b = (element_operand){.start = p->x.first, .step = by_columns ? p->x.inc : 0};
        combine_in_tasks(e, &whole);
    } else {
        multiply_by_strided_rows(e, &whole, p->x);
    }
    return TSR_SUCCESS;
}
