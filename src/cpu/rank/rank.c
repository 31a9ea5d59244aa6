/* Rank updates: cutting A into tasks, and making the vectors that run down it contiguous. No cut
 * changes a bit, so all the figures here may follow the machine. */
#include "cpu/cpu.h"
#include "kernel/rank/kernels.h"

KERNEL_FAMILY(rank_kernels)

enum {
    /* Up to this order, going an element at a time is faster than any preparation. */
    TINY_ORDER = 4,
    /* Columns shorter than this would leave the widest registers mostly empty. */
    FEWEST_WIDE_ROWS = 2 * CACHE_LINE,
    /* Tasks share a column only if each has this many rows, for the hardware's prefetching. */
    FEWEST_ROWS_PER_TASK = 2 * PAGE_BYTES / SCALAR_BYTES,
    /* So many rows of a strided vector are copied at a time. Two such copies fill the L1 cache. */
    GATHERED_ROWS = SMALLEST_L1_BYTES / 2 / SCALAR_BYTES,
};

/* A sweep starts on the tasks whose part of A is still in the L2 cache from the call before. */
enum {
    /* So once A fills half of that cache, a thread gets several tasks of about this size. */
    SWEPT_TASK_SCALARS = 3 * TASK_SCALARS,
    MOST_TASKS_PER_THREAD = 64,
    /* From this many times the cache for each thread, the jumps cost more than the sweep saves. */
    MOST_CACHES_SWEPT = 3,
};

/* A real update is all loads and stores, which Zen 4 does faster 32 bytes at a time than 64. */
INLINE const rank_kernels *kernels_for(const rank_update *p) {
    bool narrows =
        p->m < FEWEST_WIDE_ROWS || (!IS_COMPLEX && !machine()->tuning.prefers_wide_rank_updates);
    return narrows ? narrower_rank_kernels() : active_rank_kernels();
}

/* Some rows of an update. x and y are the kernel's contiguous stand-ins. */
typedef struct {
    const rank_update *update;
    const scalar *x, *y;
    range rows;
    int tasks;
} rank_job;

static void update_task(UNUSED execution *e, const void *shared, int task) {
    const rank_job *work = shared;
    const rank_update *p = work->update;
    range rows = work->rows;
    range columns = {0, p->n};
    if (has_mirror(&p->a)) {
        columns = triangle_part(p->n, p->a.lower, work->tasks, task);
    } else if (p->n >= work->tasks && length_of(rows) < work->tasks * FEWEST_ROWS_PER_TASK) {
        columns = even_part(p->n, 1, work->tasks, task);
    } else {
        rows = even_part_of(rows, CACHE_LINE, work->tasks, task);
    }
    kernels_for(p)->update_rank(p, work->x, work->y, &rows, &columns);
}

/* This sets the number of tasks. */
NOT_INLINE void update_in_tasks(execution *e, rank_job *work, int64_t elements) {
    int64_t nanoseconds = time_to_read(elements);
    int threads = tsri_threads_worth(e, nanoseconds);
    int64_t l2_scalars = machine()->l2_bytes / SCALAR_BYTES;
    work->tasks = threads;
    if (elements > l2_scalars / 2)
        work->tasks *=
            (int)clamp(elements / SWEPT_TASK_SCALARS / threads, 1, MOST_TASKS_PER_THREAD);
    tsri_run(e, &(job){.run = update_task,
                       .shared = work,
                       .tasks = work->tasks,
                       .nanoseconds = nanoseconds,
                       .sweep = elements / threads < MOST_CACHES_SWEPT * l2_scalars});
}

NOT_INLINE void update_rows(execution *e, const rank_update *p, const scalar *x, const scalar *y,
                            range rows) {
    int64_t elements = elements_updated(p, length_of(rows));
    if (elements < TASK_SCALARS)
        kernels_for(p)->update_rank(p, x, y, &rows, &(range){0, p->n});
    else
        update_in_tasks(e, &(rank_job){.update = p, .x = x, .y = y, .rows = rows}, elements);
}

/* A contiguous stand-in for `rows` of v, which is indexed by row number as v is. */
INLINE const scalar *contiguous(in_vector v, range rows, scalar *buffer) {
    if (v.inc == 1) return v.first;
    gather(v, rows, buffer);
    return buffer - rows.begin;
}

NOT_INLINE void update_strided(execution *e, const rank_update *p) {
    _Alignas(CACHE_LINE_BYTES) scalar buffers[2][GATHERED_ROWS];
    for (int64_t i = 0; i < p->m; i += GATHERED_ROWS) {
        range rows = piece_at(i, GATHERED_ROWS, p->m);
        const scalar *x = contiguous(p->x, rows, buffers[0]);
        const scalar *y = p->adds_mirror ? contiguous(p->y, rows, buffers[1]) : NULL;
        update_rows(e, p, x, y, rows);
    }
}

tsr_status cpu_update_rank(execution *e, const rank_update *p) {
    /* y runs down the columns only in the mirror image. */
    if (p->m <= TINY_ORDER && p->n <= TINY_ORDER)
        kernels_for(p)->update_singly(p);
    else if (p->x.inc == 1 && (p->y.inc == 1 || !p->adds_mirror))
        update_rows(e, p, p->x.first, p->y.first, (range){0, p->m});
    else
        update_strided(e, p);
    return TSR_SUCCESS;
}
