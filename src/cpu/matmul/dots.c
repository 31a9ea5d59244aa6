/* gemm by dot products: a large operand that is contiguous along the terms, against a few columns.
 * A large B is done as the transposed product, whose sums are turned back before they enter C.
 *
 *         large             few            sums
 *     | | | | | | |        | | |        rows x columns
 *     | | | | | | | terms  | | |        one for each pair
 *          rows           columns
 *
 * Each block of DOT_DEPTH terms is a dot product as in level 2, and the blocks enter C in turn. */
#include "cpu/matmul/matmul.h"

enum {
    ROWS_AT_ONCE = 2 * LINE, /* whose sums wait on the stack */
    FEWEST_ROWS_PER_TASK = 2 * ROWS_AT_ONCE,
    MOST_TASKS = 256,
};

typedef struct {
    const matmul *p;
    bool transposed;
    matrix large, few; /* Both have the terms down their columns. */
    int64_t rows, columns;
    int tasks;
} dotted_product;

/* In gemmtr the other half is no mirror image, and might raise flags that this one does not. */
static void multiply_held(const dotted_product *s, const dot_product *dots) {
    bool holds_upper = s->p->c_lower == s->transposed;
    for (int64_t j = 0; j < dots->columns; j++) {
        range rows = holds_upper ? (range){0, j + 1} : (range){j, dots->rows};
        dot_product column = *dots;
        column.rows = length_of(rows);
        column.columns = 1;
        column.a += rows.begin * dots->lda;
        column.b += j * dots->ldb;
        column.c += rows.begin + j * dots->ldc;
        active_matmul_kernels()->multiply_dots(&column);
    }
}

static void multiply_rows(const dotted_product *s, dot_product dots, range rows, range terms) {
    const matmul_kernels *k = active_matmul_kernels();
    const matmul *p = s->p;
    assert(p->c_structure == GENERAL || length_of(rows) <= ROWS_AT_ONCE);
    _Alignas(CACHE_LINE_BYTES) scalar sums[ROWS_AT_ONCE * MOST_DOTTED_COLUMNS];
    _Alignas(CACHE_LINE_BYTES) scalar turned[ROWS_AT_ONCE * FEW_COLUMNS];
    destination to = {.ldc = p->ldc, .alpha = p->alpha, .beta = terms.begin ? &one : p->beta};
    diagonal_range held = diagonals_of_c(p);
    dots.c = sums;
    dots.ldc = ROWS_AT_ONCE;
    for (int64_t i = rows.begin; i < rows.end; i += ROWS_AT_ONCE) {
        dots.rows = min(rows.end - i, ROWS_AT_ONCE);
        dots.a = s->large.base + terms.begin + i * dots.lda;
        if (p->c_structure == TRIANGULAR)
            multiply_held(s, &dots);
        else
            k->multiply_dots(&dots);

        if (s->transposed) {
            to.c = p->c + i * p->ldc;
            k->transpose(dots.rows, dots.columns, sums, ROWS_AT_ONCE, turned, FEW_COLUMNS);
            k->deliver(dots.columns, dots.rows, turned, FEW_COLUMNS, held, &to);
        } else {
            to.c = p->c + i;
            k->deliver(dots.rows, dots.columns, sums, ROWS_AT_ONCE, held, &to);
        }
    }
}

static bool prefetches(const dotted_product *s) {
    int64_t column_bytes = s->p->k * SCALAR_BYTES;
    return s->tasks > 1 && s->rows * column_bytes > machine()->operands.beyond_l2 &&
           !streams_columns(column_bytes);
}

static void multiply_task(UNUSED execution *e, const void *shared, int task) {
    const dotted_product *s = shared;
    _Alignas(CACHE_LINE_BYTES) scalar packed[DOT_DEPTH * FEW_COLUMNS];
    range rows = even_part(s->rows, LINE, s->tasks, task);
    bool packs_few = s->few.transposed || (IS_COMPLEX && s->few.conjugated);
    assert(!packs_few || s->columns <= FEW_COLUMNS);
    for (int64_t t = 0; t < s->p->k; t += DOT_DEPTH) {
        range terms = piece_at(t, DOT_DEPTH, s->p->k);
        dot_product dots = {.columns = s->columns,
                            .depth = length_of(terms),
                            .b = s->few.base + t,
                            .lda = s->large.step,
                            .ldb = s->few.step,
                            .conjugated = s->large.conjugated,
                            .far = prefetches(s)};
        if (packs_few) {
            dots.b = packed;
            dots.ldb = round_up(dots.depth, LINE);
            active_matmul_kernels()->pack(&s->few, terms, whole(s->columns),
                                          &(strips){packed, .height = DOT_DEPTH, .step = dots.ldb});
        }
        multiply_rows(s, dots, rows, terms);
    }
}

INLINE void orient(const matmul *p, dotted_product *s) {
    s->p = p;
    s->transposed = !dots_rows_of_a(p);
    s->large = s->transposed ? p->b : transpose_of(p->a);
    s->few = s->transposed ? transpose_of(p->a) : p->b;
    s->rows = s->transposed ? p->n : p->m;
    s->columns = s->transposed ? p->m : p->n;
}

INLINE int count_row_tasks(int64_t rows, int64_t terms) {
    int64_t worth = min(rows * terms / TASK_SCALARS, rows / FEWEST_ROWS_PER_TASK);
    return power_of_two_up_to(clamp(worth, 1, MOST_TASKS));
}

void matmul_by_dots(execution *e, const matmul *p) {
    assert(p->alpha || p->k <= DOT_DEPTH);
    dotted_product s;
    orient(p, &s);
    s.tasks = p->alpha ? count_row_tasks(s.rows, p->k) : 1; /* or it is a task of multiply_deep */
    int64_t nanoseconds = max(time_to_read(s.rows * p->k), time_to_multiply(p->m, p->n, p->k));
    int threads = p->k > DOT_DEPTH ? tsri_threads_worth(e, nanoseconds) : 1;
    if (s.tasks < threads && multiply_deep(e, p, BY_DOTS, threads)) return;
    if (s.tasks == 1) {
        multiply_task(e, &s, 0);
        return;
    }
    tsri_run(e, &(job){.run = multiply_task,
                       .shared = &s,
                       .tasks = s.tasks,
                       .nanoseconds = nanoseconds,
                       .sweep = true});
}
