/* gemm by dot products: a large operand that is contiguous along the terms, against a few columns.
 * A large B is done as the transposed product.
 *
 * Each run of TERMS terms is a dot product as in level 2, and the runs enter C in turn. */
#include "cpu/matmul/matmul.h"

enum {
    ROWS = 2 * LINE, /* of the large operand, whose sums are set aside at once */
    FAR_SCALARS = (2 << 20) / SCALAR_BYTES,
    MOST_TASKS = 256,
};

typedef struct {
    const matmul *p;
    bool transposed;
    matrix large, few; /* both have the terms down their columns */
    int64_t rows, columns;
    int tasks;
} plan;

/* In gemmtr the other half is no mirror image, and might raise flags that this one does not. */
static void multiply_held(const plan *s, const dot_product *dots) {
    for (int64_t j = 0; j < dots->columns; j++) {
        int64_t first = s->p->c_lower == s->transposed ? 0 : j;
        dot_product column = *dots;
        column.rows = s->p->c_lower == s->transposed ? j + 1 : dots->rows - j;
        column.columns = 1;
        column.a += first * dots->lda;
        column.b += j * dots->ldb;
        column.c += first + j * dots->ldc;
        active_matmul_kernels()->multiply_dots(&column);
    }
}

static void multiply_rows(const plan *s, dot_product dots, range rows, range terms) {
    const matmul_kernels *k = active_matmul_kernels();
    const matmul *p = s->p;
    _Alignas(64) scalar sums[ROWS * MOST_DOTTED], turned[ROWS * FEW];
    destination to = {NULL, p->ldc, p->alpha, terms.begin ? &one : p->beta};
    diagonal_range held = diagonals_of_c(p); /* a half C is one piece */
    dots.c = sums;
    for (int64_t i = rows.begin; i < rows.end; i += ROWS) {
        dots.rows = min(rows.end - i, ROWS);
        dots.a = s->large.base + terms.begin + i * dots.lda;
        p->c_structure == TRIANGULAR ? multiply_held(s, &dots) : k->multiply_dots(&dots);
        to.c = p->c + (s->transposed ? i * p->ldc : i);
        if (s->transposed) {
            k->transpose(dots.rows, dots.columns, sums, ROWS, turned, FEW);
            k->deliver(dots.columns, dots.rows, turned, FEW, held, &to);
        } else {
            k->deliver(dots.rows, dots.columns, sums, ROWS, held, &to);
        }
    }
}

static void multiply_task(UNUSED execution *e, const void *context, int task) {
    const plan *s = context;
    _Alignas(64) scalar packed[TERMS * FEW];
    range rows = s->tasks > 1 ? even_part(s->rows, LINE, s->tasks, task) : (range){0, s->rows};
    for (int64_t t = 0; t < s->p->k; t += TERMS) {
        range terms = piece_at(t, TERMS, s->p->k);
        dot_product dots = {
            .columns = s->columns,
            .depth = length_of(terms),
            .b = s->few.base + t,
            .lda = s->large.step,
            .ldb = s->few.step,
            .ldc = ROWS,
            .conjugated = s->large.conjugated,
            .far = s->tasks > 1 && s->rows * s->p->k > FAR_SCALARS &&
                   !streams_columns(s->p->k * SCALAR_BYTES),
        };
        if (s->few.transposed || (IS_COMPLEX && s->few.conjugated)) {
            dots.b = packed;
            dots.ldb = round_up(dots.depth, LINE);
            active_matmul_kernels()->pack(&s->few, terms, (range){0, s->columns},
                                          &(strips){packed, TERMS, 0, dots.ldb});
        }
        multiply_rows(s, dots, rows, terms);
    }
}

void matmul_by_dots(execution *e, const matmul *p) {
    bool transposed = !dots_rows_of_a(p);
    plan s = transposed ? (plan){p, true, p->b, transpose_of(p->a), p->n, p->m, 1}
                        : (plan){p, false, transpose_of(p->a), p->b, p->m, p->n, 1};
    int64_t scalars = s.rows * p->k;
    int64_t most = clamp(min(scalars / TASK_SCALARS, s.rows / (2 * ROWS)), 1, MOST_TASKS);
    if (p->alpha) s.tasks = 1 << (63 - __builtin_clzll(most)); /* or it is a task of matmul_deep */
    int64_t nanoseconds = max(time_to_read(scalars), time_to_multiply(p->m, p->n, p->k));
    int threads = p->k > TERMS ? tsri_threads_worth(e, nanoseconds) : 1;
    if (s.tasks < threads && matmul_deep(e, p, true, threads)) return;
    if (s.tasks > 1)
        tsri_run(e, &(job){multiply_task, &s, s.tasks, nanoseconds, .sweep = true});
    else
        multiply_task(e, &s, 0);
}
