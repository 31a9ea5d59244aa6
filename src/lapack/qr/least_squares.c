/* gels. The taller of A and A^H is Q R, where a wide A has R = L^H. If op(A) is that taller one,
 * then X = R^-1 Q^H B. Otherwise X = Q R^-H B, with zeros below R^-H B. */
#include "kernel/qr/reflector.h"
#include "lapack/qr/methods.h"
#include "lapack/qr/qr.h"
#include "lapack/triangle/triangle.h"

/* ---- Scaling ---- */

enum { MOST_SEARCH_TASKS = 64 };

typedef struct {
    dense a;
    int tasks;
    scalar *largest; /* one for each task */
} search;

static void search_task(UNUSED execution *e, const void *shared, int task) {
    const search *s = shared;
    range rows = whole(s->a.rows);
    range columns = whole(s->a.columns);
    if (s->a.rows >= s->a.columns)
        rows = even_part(s->a.rows, LINE, s->tasks, task);
    else
        columns = even_part(s->a.columns, 1, s->tasks, task);
    dense own = block_of_ranges(s->a, rows, columns);
    s->largest[task] = active_qr_kernels()->largest_part(&own);
}

INLINE real largest_part_of(execution *e, dense a) {
    int64_t nanoseconds = time_to_read(a.rows * a.columns);
    if (nanoseconds < BRIEF_NS) return active_qr_kernels()->largest_part(&a);
    scalar largest[MOST_SEARCH_TASKS];
    search s = {a, (int)min(tsri_threads_worth(e, nanoseconds), MOST_SEARCH_TASKS), largest};
    tsri_run(
        e, &(job){.run = search_task, .shared = &s, .tasks = s.tasks, .nanoseconds = nanoseconds});
    return active_qr_kernels()->largest_part(&(dense){largest, s.tasks, 1, s.tasks});
}

static real rescaling_for(real largest) {
    if (largest == 0 || is_in_plain_range(largest)) return 1;
    if (largest < 1) return ENLARGEMENT;
    int excess = biased_exponent(pair_of(largest)) - biased_exponent(pair_of(1 / SMALLEST_PLAIN));
    return LIBM(scalbn)(1, -excess - 1);
}

INLINE void rescale(oriented a, real by) {
    if (by == 1) return;
    for (int64_t j = 0; j < a.columns; j++)
        for (int64_t i = 0; i < a.rows; i++)
            *entry_of(a, i, j) = times_real(*entry_of(a, i, j), by);
}

/* ---- Solving ---- */

INLINE failed_step factor_and_solve(execution *e, dense a, bool adjoint, oriented b, scalar *tau) {
    bool is_wide = a.rows < a.columns;
    if (is_wide)
        factor_lq(e, a, tau);
    else
        factor_qr(e, a, tau);
    int64_t count = min(a.rows, a.columns);
    dense square = block(a, 0, 0, count, count);
    failed_step failed = first_zero_on_diagonal(square);
    if (failed) return failed;

    reflectors q = stored_reflectors(a, is_wide, tau);
    /* The system has the triangle as it is stored, unless it has A^H. */
    triangle stored = triangle_of(square, is_wide, false);
    triangle of_system = adjoint ? adjoint_of(stored) : stored;
    dense top = storage_of(some_rows(b, whole(count)));
    if (adjoint == is_wide) {
        reflect(e, &q, true, b);
        solve_triangle(e, &of_system, top);
    } else {
        solve_triangle(e, &of_system, top);
        clear(some_rows(b, (range){count, q.order}));
        reflect(e, &q, false, b);
    }
    return 0;
}

failed_step solve_least_squares(execution *e, dense a, bool adjoint, dense sides) {
    assert(sides.rows == max(a.rows, a.columns));
    if (sides.rows == 0 || sides.columns == 0) return 0;
    oriented b = as_it_lies(sides);
    int64_t count = min(a.rows, a.columns);
    real largest_in_a = count > 0 ? largest_part_of(e, a) : 0;
    if (largest_in_a == 0) {
        clear(b);
        return 0;
    }
    int64_t equations = adjoint ? a.columns : a.rows;
    int64_t unknowns = adjoint ? a.rows : a.columns;
    oriented given = some_rows(b, whole(equations));
    real of_a = rescaling_for(largest_in_a);
    real of_b = rescaling_for(largest_part_of(e, storage_of(given)));
    rescale(as_it_lies(a), of_a);
    rescale(given, of_b);

    workspace tau = tsri_take_workspace(e, count * sizeof(scalar));
    failed_step failed = factor_and_solve(e, a, adjoint, b, tau.start);
    tsri_release_workspace(e, &tau);
    if (failed) return failed;

    rescale(some_rows(b, whole(unknowns)), of_a / of_b);
    rescale(some_rows(b, (range){unknowns, b.rows}), 1 / of_b);
    return 0;
}
