/* gbtrs and pbtrs. A solve is two sweeps over the band, one each way. Threads take sides of their
 * own, and each takes all of its sides through a run of columns while that is in the cache. */
#include "cpu/solve/solve.h"
#include "lapack/band/shared.h"

/* One sweep: with a triangle, or if there are `multipliers`, with the L of that LU. */
typedef struct {
    const matrix *triangle; /* For L, it only says whether to transpose and conjugate. */
    const band *multipliers;
    indices pivots;
    dense b;
    int tasks;
} sweep;

/* The columns of a run, in whole squares. It fills half of the L1 cache, unless it is one square. */
INLINE int64_t columns_in_run(int64_t width) {
    return max(SMALLEST_L1_BYTES / 2 / SCALAR_BYTES / LINE / (width + 1), 1) * LINE;
}

static void solve_squares(const matrix *a, int64_t n, scalar *x, range squares) {
    solve_part part = {.rows = {0, squares_in(n)}, .columns = squares};
    active_solve_kernels()->solve_squares(a, n, x, &part);
}

/* The squares of an upper triangle count from its last column, so its first is the ragged one. */
int64_t continue_forwards(const matrix *a, int64_t n, scalar *x, int64_t used, int64_t ready) {
    enum { FEWEST_COLUMNS = 32 }; /* Fewer would not repay the setting up. */
    if (ready < n && ready - used < FEWEST_COLUMNS) return used;
    if (a->lower) {
        int64_t end = ready == n ? squares_in(n) : ready / LINE;
        solve_squares(a, n, x, (range){used / LINE, end});
        return end * LINE;
    }
    int64_t begin = squares_in(n - ready);
    solve_squares(a, n, x, (range){begin, squares_in(n - used)});
    return n - begin * LINE;
}

INLINE int64_t width_of(const sweep *s) {
    return s->multipliers ? multipliers_in(s->multipliers, 0) : bandwidth(s->triangle);
}

/* `columns` count as the squares of kernel/solve/kernels.h do. */
static void sweep_run(const sweep *s, range columns, scalar *x) {
    const matrix *t = s->triangle;
    if (!s->multipliers)
        solve_squares(t, s->b.rows, x, (range){columns.begin / LINE, squares_in(columns.end)});
    else if (t->transposed)
        active_band_kernels()->apply_multipliers_transposed(s->multipliers, s->pivots, columns,
                                                            t->conjugated, x);
    else
        active_band_kernels()->apply_multipliers(s->multipliers, s->pivots, columns, x);
}

static void sweep_task(execution *e, const void *shared, int task) {
    const sweep *s = shared;
    int64_t n = s->b.rows;
    range sides = even_part(s->b.columns, 1, s->tasks, task);
    if (!s->multipliers && (length_of(sides) == 1 || is_narrow_band(s->triangle, n))) {
        for (int64_t j = sides.begin; j < sides.end; j++)
            cpu_solve_vector(
                e, &(vector_solve){.n = n, .a = *s->triangle, .x = {s->b.base + j * s->b.ld, 1}});
        return;
    }
    int64_t length = length_of(sides) == 1 ? n : columns_in_run(width_of(s));
    int64_t runs = length_of(sides) == 1 ? 1 : divide_up(n, length);
    for (int64_t turn = 0; turn < runs; turn++) {
        int64_t run = s->triangle->transposed ? runs - 1 - turn : turn;
        for (int64_t j = sides.begin; j < sides.end; j++)
            sweep_run(s, piece_at(run * length, length, n), s->b.base + j * s->b.ld);
    }
}

static void share_sweep(execution *e, sweep s) {
    enum { NS_PER_ROW = 3 }; /* Each row waits for the one before. */
    int64_t nanoseconds = s.b.rows * s.b.columns * (NS_PER_ROW + time_to_read(width_of(&s)));
    s.tasks = s.b.columns == 1 ? 1 : (int)min(tsri_threads_worth(e, nanoseconds), s.b.columns);
    if (s.tasks == 1)
        sweep_task(e, &s, 0);
    else
        tsri_run(e, &(job){.run = sweep_task,
                           .shared = &s,
                           .tasks = s.tasks,
                           .nanoseconds = nanoseconds});
}

void solve_triangular_band(execution *e, const matrix *a, dense b) {
    share_sweep(e, (sweep){.triangle = a, .b = b});
}

void band_cholesky_solve(execution *e, const band *a, dense b) {
    matrix forwards = cholesky_triangle(a, true);
    matrix backwards = cholesky_triangle(a, false);
    solve_triangular_band(e, &forwards, b);
    solve_triangular_band(e, &backwards, b);
}

static int64_t longest_exchange(const band *a, indices pivots) {
    int64_t longest = 0;
    for (int64_t j = 0; j < a->rows - 1 && longest < a->below; j++)
        longest = max(longest, index_at(pivots, j) - 1 - j);
    return longest;
}

void band_lu_solve(execution *e, const band *a, indices pivots, bool transposed, bool conjugated,
                   dense b) {
    int64_t longest = longest_exchange(a, pivots);
    matrix u = triangle_of_u(a, longest);
    u.transposed = transposed;
    u.conjugated = conjugated;
    matrix l = u;
    l.lower = true;
    l.unit = true;
    l.below = multipliers_in(a, 0);
    l.above = -1;
    /* A plain solve keeps to the steps, because gbsv starts on it before it knows all the pivots. */
    bool is_triangle = transposed && longest == 0;
    sweep with_l = {.triangle = &l, .multipliers = is_triangle ? NULL : a, .pivots = pivots, .b = b};

    if (transposed) solve_triangular_band(e, &u, b);
    if (l.below > 0) share_sweep(e, with_l);
    if (!transposed) solve_triangular_band(e, &u, b);
}
