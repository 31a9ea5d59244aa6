/* Triangular solves with one vector: the choice of kernel, and the sharing of a large one. */
#include "cpu/cpu.h"
#include "kernel/solve/kernels.h"

KERNEL_FAMILY(solve_kernels)

/* Threads meet after each block of this many tiles, which changes no result. Smaller blocks meet
 * too often, and larger ones leave too much to one thread. */
enum { BLOCK = LINE > 8 ? 8 : 16, FEWEST_BLOCKS = 5 };

/* A block's own triangle and the square beside it take as long as this many tiles elsewhere. */
enum { NEAR_TILES = 2 * BLOCK * BLOCK };

/* In a step, the first task solves a block, taking in the tiles that join it to the block before.
 * Meanwhile the tiles farther from the diagonal are shared out: in a plain solve those of the block
 * before, by rows, and in a transposed one those of the block after, by columns. */
typedef struct {
    const vector_solve *p;
    scalar *x;
    tiles near, far;
    int64_t far_tiles;
    int tasks;
} step;

/* Where a task's share of `count` far rows or columns begins, so that all tasks end together. */
static int64_t share_at(const step *s, int64_t count, int task) {
    int64_t tiles_before = (NEAR_TILES + s->far_tiles) * task / s->tasks - NEAR_TILES;
    return (max(tiles_before, 0) * count + s->far_tiles / 2) / s->far_tiles;
}

static void step_task(UNUSED execution *e, const void *context, int task) {
    const step *s = context;
    const solve_kernels *k = active_solve_kernels();
    const matrix *a = &s->p->a;
    if (task == 0) k->solve_tiles(a, s->p->n, s->x, &s->near);
    if (s->far_tiles == 0) return;
    tiles part = s->far;
    range *shared = a->transposed ? &part.columns : &part.rows;
    range own = {share_at(s, length_of(*shared), task), share_at(s, length_of(*shared), task + 1)};
    *shared = (range){shared->begin + own.begin, shared->begin + own.end};
    if (a->transposed) part.carried += own.begin * LINE * LINE;
    k->solve_tiles(a, s->p->n, s->x, &part);
}

static range blocks(int64_t first, int64_t count, int64_t all_tiles) {
    return (range){clamp(first * BLOCK, 0, all_tiles),
                   clamp((first + count) * BLOCK, 0, all_tiles)};
}

NOT_INLINE void solve_in_steps(execution *e, const vector_solve *p, scalar *x) {
    _Alignas(64) scalar carried[2][BLOCK * LINE * LINE];
    int64_t all = divide_up(p->n, LINE);
    int64_t steps = divide_up(all, BLOCK);
    int64_t reach = divide_up(bandwidth(&p->a), BLOCK * LINE); /* in blocks */
    for (int64_t turn = 0; turn < steps; turn++) {
        step s = {.p = p, .x = x};
        int64_t b = p->a.transposed ? steps - 1 - turn : turn;
        if (p->a.transposed) {
            s.near = (tiles){blocks(b, 2, all), blocks(b, 1, all), .carried = carried[b % 2]};
            s.far = (tiles){blocks(b + 1, steps, all), blocks(b - 1, 1, all),
                            .carried = carried[1 - b % 2]};
        } else {
            s.near = (tiles){blocks(b, 1, all), blocks(b - 1, 2, all), .carried = NULL};
            s.far = (tiles){blocks(b + 1, reach - 1, all), blocks(b - 1, 1, all), .carried = NULL};
        }
        s.far_tiles = min(length_of(s.far.rows), reach * BLOCK) * length_of(s.far.columns);
        int64_t time = time_to_read((NEAR_TILES + s.far_tiles) * LINE * LINE);
        s.tasks = (int)min(tsri_threads_worth(e, time), 1 + divide_up(s.far_tiles, NEAR_TILES));
        tsri_run(e, &(job){step_task, &s, s.tasks, time, .sweep = false});
    }
}

INLINE void solve_contiguous(execution *e, const vector_solve *p, scalar *x) {
    int64_t k = bandwidth(&p->a);
    range all = {0, (int64_t)(((uint64_t)p->n + LINE - 1) / LINE)};
    if (k >= FEWEST_BLOCKS * BLOCK * LINE &&
        tsri_threads_worth(e, time_to_read(k * BLOCK * LINE)) > 1)
        solve_in_steps(e, p, x);
    else
        active_solve_kernels()->solve_tiles(&p->a, p->n, x, &(tiles){all, all, .carried = NULL});
}

/* Does a part of a strided solve on a copy of the x of its rows, which it leaves in `window`.
 * Returns a stand-in for x that is indexed by row number. */
static scalar *solve_in_window(const vector_solve *p, const tiles *part, scalar *window) {
    range places = {part->rows.begin * LINE, min(part->rows.end * LINE, p->n)};
    range rows = p->a.lower ? places : (range){p->n - places.end, p->n - places.begin};
    gather((in_vector){p->x.first, p->x.inc}, rows, window);
    active_solve_kernels()->solve_tiles(&p->a, p->n, window - rows.begin, part);
    scatter(window, rows, p->x);
    return window - rows.begin;
}

/* Without memory for a copy of x, a block of it at a time. No cut changes a result. */
static __attribute__((cold, noinline)) void solve_in_windows(const vector_solve *p) {
    _Alignas(64) scalar own[BLOCK * LINE], other[BLOCK * LINE], carried[BLOCK * LINE * LINE];
    int64_t all = divide_up(p->n, LINE);
    int64_t steps = divide_up(all, BLOCK);
    int64_t reach = divide_up(bandwidth(&p->a), BLOCK * LINE); /* in blocks */
    for (int64_t turn = 0; turn < steps; turn++) {
        int64_t b = p->a.transposed ? steps - 1 - turn : turn;
        int64_t last = min(b + reach, steps - 1);
        range columns = blocks(b, 1, all);
        if (p->a.transposed) {
            memset(carried, 0, sizeof carried);
            for (int64_t r = last; r >= b; r--)
                solve_in_window(p, &(tiles){blocks(r, 1, all), columns, .carried = carried}, own);
        } else {
            scalar *found = solve_in_window(p, &(tiles){columns, columns, .found = NULL}, own);
            for (int64_t r = b + 1; r <= last; r++)
                solve_in_window(p, &(tiles){blocks(r, 1, all), columns, .found = found}, other);
        }
    }
}

NOT_INLINE void solve_strided(execution *e, const vector_solve *p) {
    _Alignas(64) scalar on_stack[CHUNK];
    scalar *x = p->n <= CHUNK ? on_stack : take_scratch(e, p->n * sizeof *x);
    if (!x) {
        solve_in_windows(p);
        return;
    }
    gather((in_vector){p->x.first, p->x.inc}, (range){0, p->n}, x);
    solve_contiguous(e, p, x);
    scatter(x, (range){0, p->n}, p->x);
    if (x != on_stack) release_scratch(e, x);
}

tsr_status cpu_solve_vector(execution *e, const vector_solve *p) {
    int64_t k = bandwidth(&p->a);
    if (k <= NARROW && k < p->n - 1)
        active_solve_kernels()->solve_narrow(p);
    else if (p->x.inc == 1)
        solve_contiguous(e, p, p->x.first);
    else
        solve_strided(e, p);
    return TSR_SUCCESS;
}
