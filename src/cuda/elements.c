/* geam, dgmm, tpttr and trttp on the GPU: the shape of a block's area. */
#include "cuda/typed.h"

#include "cuda/element_arguments.h"

static stored_matrix stored(const matrix *a) {
    return (stored_matrix){(number *)a->base, a->step, a->curve, a->transposed, a->conjugated};
}

static int log2_above(int64_t size) { return size > 1 ? 64 - __builtin_clzll(size - 1) : 0; }

/* Areas are nearly square if something is read across them, and otherwise THREADS rows tall. In a
 * thin matrix they are as thin. */
static tsr_status launch(tsr_handle h, const char *routine, kernel_id kernel, element_arguments e) {
    int usual = e.a.transposed || e.b.transposed ? (AREA_LOG2 + 1) / 2 : log2_above(THREADS);
    e.rows_log2 =
        (int)clamp(log2_above(e.m), FEWEST_ROWS_LOG2, max(usual, AREA_LOG2 - log2_above(e.n)));
    e.areas_down = divide_up(e.m, 1 << e.rows_log2);
    e.items = e.areas_down * divide_up(e.n, AREA >> e.rows_log2);
    visit v;
    tsri_begin_product(&v, h->gpu, routine, 0);
    tsri_launch(&v, MODULE, kernel, e.items, &e);
    return tsri_end_product(&v);
}

tsr_status cuda_add_matrices(tsr_handle h, const matrix_sum *p) {
    element_arguments e = {multiplier_of(h, p->alpha), multiplier_of(h, p->beta),
                           .c = {(number *)p->c, .step = p->ldc}, .m = p->m, .n = p->n};
    if (!known_to_be(h, p->alpha, 0)) e.a = stored(&p->a);
    if (!known_to_be(h, p->beta, 0)) e.b = stored(&p->b);
    if (!(check_multipliers(p->routine, e.alpha, e.beta) &&
          check_aligned(p->routine, "a", e.a.base) && check_aligned(p->routine, "b", e.b.base) &&
          check_aligned(p->routine, "c", p->c)))
        return TSR_INVALID_ARGUMENT;
    return launch(h, p->routine, ADD_MATRICES, e);
}

tsr_status cuda_multiply_diagonal(tsr_handle h, const diagonal_product *p) {
    if (!(check_aligned(p->routine, "a", p->a.base) && check_aligned(p->routine, "x", p->x.first) &&
          check_aligned(p->routine, "c", p->c)))
        return TSR_INVALID_ARGUMENT;
    element_arguments e = {.a = stored(&p->a),
                           .b = {(number *)p->x.first, .step = p->x.inc},
                           .c = {(number *)p->c, .step = p->ldc},
                           .m = p->m,
                           .n = p->n,
                           .from_right = p->from_right};
    return launch(h, p->routine, MULTIPLY_BY_DIAGONAL, e);
}

tsr_status cuda_copy_triangle(tsr_handle h, const triangle_copy *p) {
    if (!(check_aligned(p->routine, p->from.curve ? "ap" : "a", p->from.base) &&
          check_aligned(p->routine, p->to.curve ? "ap" : "a", p->to.base)))
        return TSR_INVALID_ARGUMENT;
    element_arguments e = {
        .a = stored(&p->from), .c = stored(&p->to), .m = p->n, .n = p->n, .lower = p->from.lower};
    return launch(h, p->routine, COPY_TRIANGLE, e);
}
