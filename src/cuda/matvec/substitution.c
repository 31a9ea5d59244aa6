/* trsv, tbsv and tpsv on the GPU. One launch solves the system. If that has several items, an
 * earlier launch prepares the workspace through which their blocks pass the unknowns on. */
#include "cuda/matvec/substitution_arguments.h"
#include "cuda/typed.h"

KERNELS_OF(substitution) = {"empty_boxes", "solve_by_substitution", NULL};

tsr_status cuda_solve_vector(execution *e, const vector_solve *p) {
    visit v = typed_visit(e->handle, p->routine);
    check_matrix(&v, "a", &p->a);
    substitution_arguments s = {.a = p->a,
                                .x = numbers_at(&v, "x", p->x.first),
                                .n = p->n,
                                .incx = p->x.inc,
                                .reach = max(max(p->a.below, p->a.above), 0)};
    int64_t items = divide_up(p->n, ITEM_UNKNOWNS);
    if (items > 1) {
        /* The boxes come first, so that those of a slice fill whole lines of the cache. */
        s.boxes = tsri_workspace(&v, p->n * sizeof(number) + sizeof *s.tickets);
        if (s.boxes) s.tickets = (unsigned *)(s.boxes + p->n * PARTS);
        LAUNCH(&v, "empty_boxes", divide_up(p->n * PARTS, THREADS), &s);
    }
    launch_shape shape = {
        .name = "solve_by_substitution", .threads = THREADS, .shared_bytes = TRIANGLE_BYTES};
    LAUNCH_SHAPED(&v, shape, items, &s);
    return tsri_leave(&v);
}
