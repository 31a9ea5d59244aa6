/* trmm and trsm: the choice of method, and of what the threads share. */
#include "cpu/matmul/triangular.h"

typedef struct {
    const triangular_system *system;
    int tasks;
} shared_sides;

static void sides_task(execution *e, const void *shared, int task) {
    const shared_sides *split = shared;
    const triangular_system *s = split->system;
    apply_by_halves(e, s, even_part(s->sides, LINE, split->tasks, task), whole(s->order), s->alpha);
}

/* Threads take sides of their own, if there are enough to repay each thread's packing the triangle,
 * or from the right the lines of C that they split. Otherwise they share the rectangles, which keep
 * a thread busy for each DEPTH of the order; the result is then 1. */
static int count_side_tasks(const triangular_system *s, int threads) {
    if (threads == 1) return 1;
    int64_t fewest = s->order > DEPTH || s->from_right ? 2 * TALLEST_STRIP : 2 * FEW_COLUMNS;
    int64_t busy_on_rectangles = clamp(s->order / DEPTH, 2, threads);
    int64_t tasks = min(threads, s->sides / fewest);
    return tasks < busy_on_rectangles ? 1 : (int)tasks;
}

/* One side without a factor is a call of level 2, whose vectors run along the triangle. */
static tsr_status apply_to_vector(execution *e, const triangular_matmul *p, bool solves) {
    int64_t n = max(p->m, p->n);
    matrix a = p->from_right ? transpose_of(p->a) : p->a;
    int64_t beyond_diagonal = a.unit ? -1 : 0;
    a.below = a.lower ? n - 1 : beyond_diagonal;
    a.above = a.lower ? beyond_diagonal : n - 1;
    in_vector b = {p->b, p->from_right ? p->ldb : 1};
    out_vector c = {p->c, p->from_right ? p->ldc : 1};
    if (solves)
        return cpu_solve_vector(e, &(vector_solve){.n = n, .a = a, .x = c, .routine = p->routine});
    return cpu_matvec(e, &(matvec){.m = n, .n = n, .a = a, .x = b, .z = c, .routine = p->routine});
}

/* An initialiser would first clear the whole, which takes a tenth of the smallest call's time. */
INLINE void describe(const triangular_matmul *p, bool solves, triangular_system *s) {
    bool transposed = p->from_right ? p->a.transposed : !p->a.transposed;
    s->solves = solves;
    s->forwards = p->a.lower == transposed;
    s->unit = p->a.unit;
    s->t = (matrix){.base = p->a.base,
                    .step = p->a.step,
                    .transposed = transposed,
                    .conjugated = p->a.conjugated};
    s->order = p->from_right ? p->n : p->m;
    s->sides = p->from_right ? p->m : p->n;
    s->from_right = p->from_right;
    s->b = (dense){(scalar *)p->b, p->m, p->n, p->ldb};
    s->c = (dense){p->c, p->m, p->n, p->ldc};
    s->alpha = p->alpha;
}

static tsr_status apply_triangle(execution *e, const triangular_matmul *p, bool solves) {
    if (*p->alpha == 0) {
        scale_matrix(&(matmul){.m = p->m, .n = p->n, .c = p->c, .ldc = p->ldc, .beta = &zero});
        return TSR_SUCCESS;
    }
    if ((p->from_right ? p->m : p->n) == 1 && *p->alpha == 1) return apply_to_vector(e, p, solves);

    triangular_system s;
    describe(p, solves, &s);
    if (s.order >= SMALLEST_STEPPED_ORDER && s.sides >= FEWEST_STEPPED_SIDES) {
        apply_in_steps(e, &s);
        return TSR_SUCCESS;
    }
    int64_t nanoseconds = time_of_triangle(s.sides, s.order);
    int threads = nanoseconds < BRIEF_NS ? 1 : tsri_threads_worth(e, nanoseconds);
    shared_sides split = {&s, count_side_tasks(&s, threads)};
    if (split.tasks == 1 && s.order <= SMALL_TRIANGLE)
        apply_small(&s, whole(s.sides), whole(s.order), s.alpha);
    else if (split.tasks == 1)
        apply_by_halves(e, &s, whole(s.sides), whole(s.order), s.alpha);
    else
        tsri_run(e, &(job){.run = sides_task,
                           .shared = &split,
                           .tasks = split.tasks,
                           .nanoseconds = nanoseconds});
    return TSR_SUCCESS;
}

tsr_status cpu_multiply_triangular(execution *e, const triangular_matmul *p) {
    return apply_triangle(e, p, false);
}

tsr_status cpu_solve_matrix(execution *e, const triangular_matmul *p) {
    return apply_triangle(e, p, true);
}
