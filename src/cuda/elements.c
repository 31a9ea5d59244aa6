/* geam, dgmm, tpttr and trttp on the GPU: the shape of a block's area. */
#include "cuda/typed.h"

#include "cuda/element_arguments.h"

static int log2_above(int64_t size) { return size > 1 ? 64 - __builtin_clzll(size - 1) : 0; }

/* Areas are nearly square if something is read across them, and otherwise THREADS rows tall. In a
 * thin matrix they are as thin. */
static tsr_status run(visit *v, const char *kernel, element_arguments e) {
    int usual = e.a.transposed || e.b.transposed ? (AREA_LOG2 + 1) / 2 : log2_above(THREADS);
    e.rows_log2 =
        (int)clamp(log2_above(e.m), FEWEST_ROWS_LOG2, max(usual, AREA_LOG2 - log2_above(e.n)));
    e.areas_down = divide_up(e.m, 1 << e.rows_log2);
    LAUNCH(v, kernel, e.areas_down * divide_up(e.n, AREA >> e.rows_log2), &e);
    return tsri_leave(v);
}

tsr_status cuda_add_matrices(execution *e, const matrix_sum *p) {
    visit v = typed_visit(e->handle, p->routine);
    element_arguments given = {multiplier_of(&v, "alpha", p->alpha, false), .m = p->m, .n = p->n};
    given.beta = multiplier_of(&v, "beta", p->beta, false);
    if (!is_known_zero(given.alpha)) given.a = p->a;
    if (!is_known_zero(given.beta)) given.b = p->b;
    numbers_at(&v, "a", given.a.base);
    numbers_at(&v, "b", given.b.base);
    given.c = (matrix){numbers_at(&v, "c", p->c), .step = p->ldc};
    return run(&v, "add_matrices", given);
}

tsr_status cuda_multiply_diagonal(execution *e, const diagonal_product *p) {
    visit v = typed_visit(e->handle, p->routine);
    element_arguments given = {.a = p->a, .m = p->m, .n = p->n, .from_right = p->from_right};
    numbers_at(&v, "a", p->a.base);
    given.b = (matrix){numbers_at(&v, "x", p->x.first), .step = p->x.inc};
    given.c = (matrix){numbers_at(&v, "c", p->c), .step = p->ldc};
    return run(&v, "multiply_by_diagonal", given);
}

tsr_status cuda_copy_triangle(execution *e, const triangle_copy *p) {
    visit v = typed_visit(e->handle, p->routine);
    numbers_at(&v, p->from.curve ? "ap" : "a", p->from.base);
    numbers_at(&v, p->to.curve ? "ap" : "a", p->to.base);
    return run(&v, "copy_triangle",
               (element_arguments){.a = p->from, .c = p->to, .m = p->n, .n = p->n});
}
