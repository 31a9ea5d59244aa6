/* Sharing a large solve among threads, in one step for each block on the diagonal.
 *
 * In step b, the first task solves block b, taking in the block that joins it to the one solved
 * before. These two are *near*. Meanwhile all tasks share out *far* blocks, which need nothing from
 * this step. In a plain solve those belong to the block before, and are shared by rows. In a
 * transposed one they belong to the block after, and are shared by columns.
 *
 *     plain, going down           transposed, going up
 *
 *            b-1   b                     b-1   b
 *     b-1  | done                 b-1  |  .
 *     b    | near near            b    |  .   near
 *     b+1  | far   .   .          b+1  | far  near done
 *     b+2  | far   .   .   .      b+2  | far  done done done */
#include "cpu/solve/solve.h"

/* The near blocks take as long as this many squares elsewhere. */
enum { NEAR_SQUARES = 2 * BLOCK_SQUARES * BLOCK_SQUARES };

typedef struct {
    const vector_solve *p;
    scalar *x;
    solve_part near, far;
    int64_t far_squares; /* that the band holds */
    int tasks;
} solve_step;

/* Where a task's share of `count` far rows or columns begins. The first task's share is less by the
 * near blocks, so that all tasks end together. */
static int64_t share_at(const solve_step *s, int64_t count, int task) {
    int64_t squares_before = (NEAR_SQUARES + s->far_squares) * task / s->tasks - NEAR_SQUARES;
    return (max(squares_before, 0) * count + s->far_squares / 2) / s->far_squares;
}

static range share_of(const solve_step *s, range all, int task) {
    return (range){all.begin + share_at(s, length_of(all), task),
                   all.begin + share_at(s, length_of(all), task + 1)};
}

static void step_task(UNUSED execution *e, const void *shared, int task) {
    const solve_step *s = shared;
    const solve_kernels *k = active_solve_kernels();
    const matrix *a = &s->p->a;
    if (task == 0) k->solve_squares(a, s->p->n, s->x, &s->near);
    if (s->far_squares == 0) return;

    solve_part own = s->far;
    if (a->transposed) {
        own.columns = share_of(s, s->far.columns, task);
        own.carried += (own.columns.begin - s->far.columns.begin) * LINE * LINE;
    } else {
        own.rows = share_of(s, s->far.rows, task);
    }
    k->solve_squares(a, s->p->n, s->x, &own);
}

/* The dot products that one step's far blocks leave are those that the next one's near blocks
 * resume. So two buffers take turns. */
static void find_parts(solve_step *s, int64_t b, scalar carried[2][CARRIED_SCALARS]) {
    const vector_solve *p = s->p;
    s->far.columns = squares_of_blocks(p, b - 1, 1);
    if (p->a.transposed) {
        s->near.rows = squares_of_blocks(p, b, 2);
        s->near.columns = squares_of_blocks(p, b, 1);
        s->near.carried = carried[b % 2];
        s->far.rows = squares_of_blocks(p, b + 1, count_blocks(p));
        s->far.carried = carried[1 - b % 2];
    } else {
        s->near.rows = squares_of_blocks(p, b, 1);
        s->near.columns = squares_of_blocks(p, b - 1, 2);
        s->far.rows = squares_of_blocks(p, b + 1, reach_in_blocks(p) - 1);
    }
    int64_t rows_in_band = min(length_of(s->far.rows), reach_in_blocks(p) * BLOCK_SQUARES);
    s->far_squares = rows_in_band * length_of(s->far.columns);
}

void solve_in_steps(execution *e, const vector_solve *p, scalar *x) {
    _Alignas(CACHE_LINE_BYTES) scalar carried[2][CARRIED_SCALARS];
    for (int64_t turn = 0; turn < count_blocks(p); turn++) {
        solve_step s = {.p = p, .x = x};
        find_parts(&s, block_in_turn(p, turn), carried);
        int64_t time = time_to_read((NEAR_SQUARES + s.far_squares) * LINE * LINE);
        /* No step ends sooner than its near blocks, so smaller tasks would gain nothing. */
        int64_t most_tasks = 1 + divide_up(s.far_squares, NEAR_SQUARES);
        s.tasks = (int)min(tsri_threads_worth(e, time), most_tasks);
        tsri_run(e, &(job){.run = step_task, .shared = &s, .tasks = s.tasks, .nanoseconds = time});
    }
}
