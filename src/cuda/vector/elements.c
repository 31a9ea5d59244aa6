/* geam, dgmm, tpttr and trttp on the GPU: the shape of their regions. */
#include "cuda/typed.h"

#include "cuda/vector/element_arguments.h"

KERNELS_OF(elements) = {"add_matrices", "multiply_by_diagonal", "copy_triangle", NULL};

/* Of the least power of two that is at least `size`. */
static int log2_above(int64_t size) { return size > 1 ? 64 - __builtin_clzll(size - 1) : 0; }

/* A region is usually THREADS rows tall, so that each of a block's loads is one stretch of a
 * column. If an input is read across the regions, they are about as wide as tall, to suit both. In
 * a matrix with few rows or columns they have as few, and are longer the other way. */
static int rows_log2_for(const element_arguments *m) {
    bool reads_across = m->a.transposed || m->b.transposed;
    int usual = reads_across ? (REGION_ELEMENTS_LOG2 + 1) / 2 : THREADS_LOG2;
    int for_few_columns = REGION_ELEMENTS_LOG2 - log2_above(m->n);
    return (int)clamp(log2_above(m->m), FEWEST_ROWS_LOG2, max(usual, for_few_columns));
}

static void queue_regions(visit *v, const char *kernel, element_arguments *m) {
    m->rows_log2 = rows_log2_for(m);
    assert(m->rows_log2 >= FEWEST_ROWS_LOG2 && m->rows_log2 <= REGION_ELEMENTS_LOG2);
    m->regions_down = divide_up(m->m, 1 << m->rows_log2);
    int64_t regions_across = divide_up(m->n, REGION_ELEMENTS >> m->rows_log2);
    LAUNCH(v, kernel, m->regions_down * regions_across, m);
}

tsr_status cuda_add_matrices(execution *e, const matrix_sum *p) {
    visit v = typed_visit(e->handle, p->routine);
    element_arguments m = {.m = p->m, .n = p->n};
    m.alpha = multiplier_of(&v, "alpha", p->alpha, false);
    m.beta = multiplier_of(&v, "beta", p->beta, false);
    /* A matrix that is not read stays null, so it is neither refused nor shapes the regions. */
    if (!is_known_zero(m.alpha)) m.a = p->a;
    if (!is_known_zero(m.beta)) m.b = p->b;
    check_matrix(&v, "a", &m.a);
    check_matrix(&v, "b", &m.b);
    m.c = (matrix){.base = numbers_at(&v, "c", p->c), .step = p->ldc};
    queue_regions(&v, "add_matrices", &m);
    return tsri_leave(&v);
}

tsr_status cuda_multiply_diagonal(execution *e, const diagonal_product *p) {
    visit v = typed_visit(e->handle, p->routine);
    element_arguments m = {.a = p->a, .m = p->m, .n = p->n, .from_right = p->from_right};
    check_matrix(&v, "a", &p->a);
    m.b = (matrix){.base = numbers_at(&v, "x", p->x.first), .step = p->x.inc};
    m.c = (matrix){.base = numbers_at(&v, "c", p->c), .step = p->ldc};
    queue_regions(&v, "multiply_by_diagonal", &m);
    return tsri_leave(&v);
}

static const char *name_of_triangle(const matrix *a) { return a->curve ? "ap" : "a"; }

tsr_status cuda_copy_triangle(execution *e, const triangle_copy *p) {
    visit v = typed_visit(e->handle, p->routine);
    element_arguments m = {.a = p->from, .c = p->to, .m = p->n, .n = p->n};
    check_matrix(&v, name_of_triangle(&p->from), &p->from);
    check_matrix(&v, name_of_triangle(&p->to), &p->to);
    queue_regions(&v, "copy_triangle", &m);
    return tsri_leave(&v);
}
