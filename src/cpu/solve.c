/* Triangular solves with one vector: the choice of kernel, and the sharing of a large one. */
#include "cpu/cpu.h"

#include "kernel/solve/kernels.h"

KERNEL_FAMILY(solve_kernels)

#ifndef SOLVE_BLOCK
#define SOLVE_BLOCK 128
#endif
/* Threads take a block of this many tiles at each step. It changes no result. */
enum { BLOCK = SOLVE_BLOCK / LINE, MOST_HELPERS = BLOCK };

/* In a step, the first task solves a block, taking in the tiles that join it to the block before.
 * The others meanwhile do the tiles farther from the diagonal: in a plain solve those of the block
 * before, and in a transposed one those of the block after. */
typedef struct {
    const vector_solve *p;
    scalar *x;
    tiles near, far;
    int helpers;
} step;

static void step_task(const void *context, int task) {
    const step *s = context;
    tiles part = task == 0 ? s->near : s->far;
    if (task > 0) {
        range *shared = s->p->a.transposed ? &part.columns : &part.rows;
        range own = even_part(length_of(*shared), 1, s->helpers, task - 1);
        *shared = (range){shared->begin + own.begin, shared->begin + own.end};
        if (s->p->a.transposed) part.carried += own.begin * LINE * LINE;
    }
    active_solve_kernels()->solve_tiles(&s->p->a, s->p->n, s->x, &part);
}

static range blocks(int64_t first, int64_t count, int64_t all_tiles) {
    return (range){clamp(first * BLOCK, 0, all_tiles),
                   clamp((first + count) * BLOCK, 0, all_tiles)};
}

static __attribute__((noinline)) void solve_in_steps(tsr_handle h, const vector_solve *p,
                                                     scalar *x) {
    _Alignas(64) scalar carried[2][BLOCK * LINE * LINE];
    int64_t all = divide_up(p->n, LINE);
    int64_t steps = divide_up(all, BLOCK);
    int64_t reach = divide_up(bandwidth(&p->a), BLOCK * LINE); /* in blocks */
    for (int64_t turn = 0; turn < steps; turn++) {
        step s = {.p = p, .x = x};
        int64_t b = p->a.transposed ? steps - 1 - turn : turn;
        if (p->a.transposed) {
            s.near = (tiles){blocks(b, 2, all), blocks(b, 1, all), carried[b % 2]};
            s.far = (tiles){blocks(b + 1, steps, all), blocks(b - 1, 1, all), carried[1 - b % 2]};
        } else {
            s.near = (tiles){blocks(b, 1, all), blocks(b - 1, 2, all), NULL};
            s.far = (tiles){blocks(b + 1, reach - 1, all), blocks(b - 1, 1, all), NULL};
        }
        int64_t far_tiles = min(length_of(s.far.rows), reach * BLOCK) * length_of(s.far.columns);
        int64_t time = time_to_read((far_tiles + 2 * BLOCK * BLOCK) * LINE * LINE);
        int threads = tsri_threads_worth(h, time);
        /* Tasks about as long as the first, and at least one for each thread. */
        s.helpers = far_tiles ? (int)clamp(far_tiles / (2 * BLOCK * BLOCK), max(threads - 1, 1),
                                           MOST_HELPERS)
                              : 0;
        tsri_run(h, &(job){step_task, &s, 1 + s.helpers, time, .sweep = false});
    }
}

INLINE void solve_contiguous(tsr_handle h, const vector_solve *p, scalar *x) {
    int64_t k = bandwidth(&p->a);
    range all = {0, (int64_t)(((uint64_t)p->n + LINE - 1) / LINE)};
    if (k >= 4 * BLOCK * LINE && tsri_threads_worth(h, time_to_read(k * BLOCK * LINE)) > 1)
        solve_in_steps(h, p, x);
    else
        active_solve_kernels()->solve_tiles(&p->a, p->n, x, &(tiles){all, all, NULL});
}

static __attribute__((noinline)) void solve_strided(tsr_handle h, const vector_solve *p) {
    _Alignas(64) scalar on_stack[CHUNK];
    scalar *x = p->n <= CHUNK ? on_stack : tsri_scratch(SCRATCH_OF_CALL, p->n * sizeof *x);
    if (!x) {
        active_solve_kernels()->solve_slowly(p);
        return;
    }
    gather((in_vector){p->x.first, p->x.inc}, (range){0, p->n}, x);
    solve_contiguous(h, p, x);
    scatter(x, (range){0, p->n}, p->x);
    if (x != on_stack) tsri_scratch_done(SCRATCH_OF_CALL);
}

tsr_status cpu_solve_vector(tsr_handle h, const vector_solve *p) {
    int64_t k = bandwidth(&p->a);
    if (k <= NARROW && k < p->n - 1)
        active_solve_kernels()->solve_narrow(p);
    else if (p->x.inc == 1)
        solve_contiguous(h, p, p->x.first);
    else
        solve_strided(h, p);
    return TSR_SUCCESS;
}
