/* gbtrs and pbtrs. A solve is two sweeps over the band, one each way. Threads take sides of their
 * own. A few sides go one by one, with vectors along the band, and more go in lanes. */
#include "cpu/solve/solve.h"
#include "cpu/matmul/matmul.h"
#include "lapack/band/shared.h"

/* ---- One side ---- */

static void sweep_one_side(execution *e, const band_sweep *s, scalar *x) {
    if (!s->pivots.first) {
        cpu_solve_vector(e, &(vector_solve){.n = s->n, .a = s->a, .x = {x, 1}});
        return;
    }
    band l = {(scalar *)s->a.base, s->a.step, s->n, s->n, .below = s->a.below};
    const band_kernels *kernels = active_band_kernels();
    if (s->a.transposed)
        kernels->apply_multipliers_transposed(&l, s->pivots, s->a.conjugated, x);
    else
        kernels->apply_multipliers(&l, s->pivots, whole(s->n), x);
}

/* The squares of an upper triangle count from its last column, so its first is the ragged one. */
int64_t continue_forwards(const matrix *a, int64_t n, scalar *x, int64_t used, int64_t ready) {
    enum { FEWEST_COLUMNS = 32 }; /* Fewer would not repay the setting up. */
    if (ready < n && ready - used < FEWEST_COLUMNS) return used;
    solve_part part = {.rows = whole(squares_in(n))};
    if (a->lower)
        part.columns = (range){used / LINE, ready == n ? squares_in(n) : ready / LINE};
    else
        part.columns = (range){squares_in(n - ready), squares_in(n - used)};
    active_solve_kernels()->solve_squares(a, n, x, &part);
    return a->lower ? part.columns.end * LINE : n - part.columns.begin * LINE;
}

/* ---- Sides in lanes ---- */

/* The sides that go together. They are the most vectors that a kernel takes at once. */
enum { GROUP_SIDES = 4 * LINE };

/* A group is transposed for a run of steps at a time, with the further rows that those steps touch.
 * A run is long enough to repay copying these twice, and short enough to stay in a cache. */
INLINE int64_t steps_in_run(int64_t width) { return clamp(8 * width, 64, 2048); }

INLINE range rows_touched(const band_sweep *s, range steps) {
    int64_t width = bandwidth(&s->a);
    if (sweeps_forwards(s) && !s->pivots.first)
        return (range){max(steps.begin - width, 0), steps.end};
    return (range){steps.begin, min(steps.end + width, s->n)};
}

static void sweep_group(const band_sweep *s, const dense *b, scalar *copy, int64_t copy_rows) {
    side_rows rows = {.x = copy, .ld = round_up(b->columns, LINE), .sides = b->columns};
    if (rows.ld > rows.sides) memset(copy, 0, copy_rows * rows.ld * sizeof *copy);
    int64_t length = steps_in_run(bandwidth(&s->a));
    int64_t runs = divide_up(s->n, length);
    for (int64_t turn = 0; turn < runs; turn++) {
        range steps =
            piece_at((sweeps_forwards(s) ? turn : runs - 1 - turn) * length, length, s->n);
        range in = rows_touched(s, steps);
        range out = s->pivots.first ? in : steps;
        rows.first = in.begin;
        active_matmul_kernels()->transpose(length_of(in), b->columns, b->base + in.begin, b->ld,
                                           copy, rows.ld);
        active_band_kernels()->sweep_in_lanes(s, steps, &rows);
        active_matmul_kernels()->transpose(b->columns, length_of(out),
                                           copy + (out.begin - in.begin) * rows.ld, rows.ld,
                                           b->base + out.begin, b->ld);
    }
}

static void sweep_in_lanes(execution *e, const band_sweep *s, const dense *b) {
    int64_t width = bandwidth(&s->a);
    int64_t rows = min(steps_in_run(width) + width, s->n);
    scalar *copy = take_scratch(e, rows * GROUP_SIDES * sizeof *copy);
    for (int64_t j = 0; j < b->columns; j += copy ? GROUP_SIDES : 1) {
        dense group = block(*b, 0, j, b->rows, min(GROUP_SIDES, b->columns - j));
        if (copy)
            sweep_group(s, &group, copy, rows);
        else
            active_band_kernels()->sweep_in_lanes(s, whole(s->n),
                                                  &(side_rows){.x = group.base, .ld = 1});
    }
    release_scratch(e, copy);
}

/* ---- Sharing the sides ---- */

typedef struct {
    const band_sweep *sweeps;
    int count;
    const dense *b;
    int tasks;
} shared_sides;

INLINE bool goes_in_lanes(const dense *b) { return b->columns >= FEWEST_SIDES_IN_LANES; }

static void sides_task(execution *e, const void *shared, int task) {
    const shared_sides *split = shared;
    const dense *b = split->b;
    range sides = even_part(b->columns, goes_in_lanes(b) ? LINE : 1, split->tasks, task);
    dense own = block_of_ranges(*b, whole(b->rows), sides);
    for (const band_sweep *s = split->sweeps; s < split->sweeps + split->count; s++) {
        if (goes_in_lanes(b))
            sweep_in_lanes(e, s, &own);
        else
            for (int64_t j = 0; j < own.columns; j++) sweep_one_side(e, s, own.base + j * own.ld);
    }
}

void run_sweeps(execution *e, const band_sweep *sweeps, int count, const dense *b) {
    enum { NS_PER_ROW = 3 }; /* Each row waits for the one before. */
    int64_t most_tasks = goes_in_lanes(b) ? divide_up(b->columns, LINE) : b->columns;
    int64_t nanoseconds = 0;
    for (int k = 0; k < count; k++)
        nanoseconds += b->rows * most_tasks * (NS_PER_ROW + time_to_read(bandwidth(&sweeps[k].a)));
    int threads =
        most_tasks == 1 || nanoseconds < BRIEF_NS ? 1 : tsri_threads_worth(e, nanoseconds);
    shared_sides split = {sweeps, count, b, (int)min(threads, most_tasks)};
    if (split.tasks == 1)
        sides_task(e, &split, 0);
    else
        tsri_run(e, &(job){.run = sides_task,
                           .shared = &split,
                           .tasks = split.tasks,
                           .nanoseconds = nanoseconds});
}

/* ---- The routines ---- */

void band_cholesky_solve(execution *e, const band *a, const dense *b) {
    band_sweep sweeps[] = {cholesky_sweep(a, true), cholesky_sweep(a, false)};
    run_sweeps(e, sweeps, 2, b);
}

static int64_t longest_exchange(const band *a, indices pivots) {
    int64_t longest = 0;
    for (int64_t j = 0; j < a->rows - 1 && longest < a->below; j++)
        longest = max(longest, index_at(pivots, j) - 1 - j);
    return longest;
}

void band_lu_solve(execution *e, const band *a, indices pivots, bool transposed, bool conjugated,
                   const dense *b) {
    int64_t longest = longest_exchange(a, pivots);
    band_sweep u = sweep_with_u(a, diagonals_filled(a, longest));
    u.a.transposed = transposed;
    u.a.conjugated = conjugated;
    band_sweep l = u;
    l.a.lower = true;
    l.a.unit = true;
    l.a.below = multipliers_in(a, 0);
    l.a.above = -1;
    /* Without exchanges L is a triangle. But gbsv starts on a lone side before it knows that. */
    if (longest > 0 || (!transposed && b->columns == 1)) l.pivots = pivots;

    band_sweep sweeps[] = {transposed ? u : l, transposed ? l : u};
    if (l.a.below == 0)
        run_sweeps(e, &u, 1, b);
    else
        run_sweeps(e, sweeps, 2, b);
}
