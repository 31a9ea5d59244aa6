/* Rank updates: cutting A into tasks, and making the vectors that run down it contiguous. */
#include "cpu/cpu.h"
#include "kernel/rank/kernels.h"

KERNEL_FAMILY(rank_kernels)

enum {
    MOST_TASKS = 64,
    SLAB = (16 << 10) / SCALAR_BYTES,    /* rows of a strided vector that are copied at once */
    LONG_RUN = (8 << 10) / SCALAR_BYTES, /* rows enough for the hardware's prefetching */
};

/* A real update is all loads and stores, which Zen 4 does faster 32 bytes at a time than 64. Short
 * columns leave the wider registers empty. */
INLINE const rank_kernels *best_kernels(const rank_update *p) {
    bool narrows = p->m < 2 * LINE || (!IS_COMPLEX && !machine()->tuning.prefers_wide_rank_updates);
    return narrows ? narrower_rank_kernels() : active_rank_kernels();
}

typedef struct {
    const rank_update *p;
    const scalar *x, *y;
    range rows;
    int tasks;
} plan;

static void update_task(UNUSED execution *e, const void *context, int t) {
    const plan *s = context;
    const rank_update *p = s->p;
    range rows = s->rows;
    range columns = {0, p->n};
    if (has_mirror(&p->a)) {
        columns = triangle_part(p->n, p->a.lower, s->tasks, t);
    } else if (p->n >= s->tasks && length_of(rows) < s->tasks * LONG_RUN) {
        columns = even_part(p->n, 1, s->tasks, t);
    } else {
        range own = even_part(length_of(rows), LINE, s->tasks, t);
        rows = (range){rows.begin + own.begin, rows.begin + own.end};
    }
    best_kernels(p)->update_rank(p, s->x, s->y, &rows, &columns);
}

/* Unless A is safely inside the L2 cache, small tasks let a sweep start on what is left there. */
NOT_INLINE void update_in_tasks(execution *e, plan *s, int64_t area) {
    int64_t time = time_to_read(area);
    int threads = tsri_threads_worth(e, time);
    s->tasks = threads;
    int64_t cached = machine()->l2_bytes / SCALAR_BYTES;
    if (area > cached / 2)
        s->tasks *= (int)clamp(area / (3 * TASK_SCALARS) / s->tasks, 1, MOST_TASKS);
    bool sweep = area / threads < 3 * cached; /* beyond that, it saves less than its jumps cost */
    tsri_run(e, &(job){update_task, s, s->tasks, time, .sweep = sweep});
}

NOT_INLINE void update_rows(execution *e, const rank_update *p, const scalar *x, const scalar *y,
                            range rows) {
    int64_t area = length_of(rows) * p->n >> has_mirror(&p->a);
    if (area < TASK_SCALARS)
        best_kernels(p)->update_rank(p, x, y, &rows, &(range){0, p->n});
    else
        update_in_tasks(e, &(plan){.p = p, .x = x, .y = y, .rows = rows}, area);
}

/* A stand-in for `rows` of v that is indexed by row number. */
INLINE const scalar *contiguous(in_vector v, range rows, scalar *buffer) {
    if (v.inc == 1) return v.first;
    gather(v, rows, buffer);
    return buffer - rows.begin;
}

NOT_INLINE void update_strided(execution *e, const rank_update *p) {
    _Alignas(64) scalar buffer[2][SLAB];
    for (int64_t i = 0; i < p->m; i += SLAB) {
        range rows = piece_at(i, SLAB, p->m);
        const scalar *x = contiguous(p->x, rows, buffer[0]);
        update_rows(e, p, x, p->adds_mirror ? contiguous(p->y, rows, buffer[1]) : NULL, rows);
    }
}

tsr_status cpu_update_rank(execution *e, const rank_update *p) {
    if (p->m <= 4 && p->n <= 4)
        best_kernels(p)->update_singly(p);
    else if (p->x.inc == 1 && (p->y.inc == 1 || !p->adds_mirror))
        update_rows(e, p, p->x.first, p->y.first, (range){0, p->m});
    else
        update_strided(e, p);
    return TSR_SUCCESS;
}
