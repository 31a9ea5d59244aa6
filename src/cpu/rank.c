/* Rank updates: cutting A into tasks, and making the vectors that run down it contiguous. */
#include "cpu/cpu.h"

#include "kernel/rank/kernels.h"

#include <math.h>

KERNEL_FAMILY(rank_kernels)

#ifndef RANK_TASK
#define RANK_TASK 16
#endif
enum {
    MOST_TASKS = 64,
    TASK_SCALARS =
        (RANK_TASK << 10) / SCALAR_BYTES, /* half an L1 cache, so that a sweep finds one there */
    SLAB = (16 << 10) / SCALAR_BYTES,     /* rows of a strided vector that are copied at once */
};

typedef struct {
    const rank_update *p;
    const scalar *x, *y;
    range rows;
    int tasks;
} plan;

/* Where the columns of task t begin, counting from a triangle's short side. Tasks have equal areas.
 */
static int64_t cut_at(const plan *s, int t) {
    return (int64_t)((double)s->p->n * sqrt((double)t / s->tasks));
}

static void update_task(const void *context, int t) {
    const plan *s = context;
    const rank_update *p = s->p;
    range rows = s->rows;
    range columns = {0, p->n};
    if (has_mirror(&p->a)) {
        columns = (range){cut_at(s, t), cut_at(s, t + 1)};
        if (p->a.lower) columns = (range){p->n - columns.end, p->n - columns.begin};
    } else if (p->n >= s->tasks) {
        columns = even_part(p->n, 1, s->tasks, t);
    } else {
        range own = even_part(length_of(rows), LINE, s->tasks, t);
        rows = (range){rows.begin + own.begin, rows.begin + own.end};
    }
    active_rank_kernels()->update_rank(p, s->x, s->y, &rows, &columns);
}

INLINE void update_rows(tsr_handle h, const rank_update *p, const scalar *x, const scalar *y,
                        range rows) {
    int64_t area = length_of(rows) * p->n >> has_mirror(&p->a);
    if (area < 3 * TASK_SCALARS) {
        active_rank_kernels()->update_rank(p, x, y, &rows, &(range){0, p->n});
        return;
    }
    plan s = {p, x, y, rows, (int)min(area / TASK_SCALARS, MOST_TASKS)};
    tsri_run(h, &(job){update_task, &s, s.tasks, time_to_read(area), .sweep = true});
}

/* A stand-in for `rows` of v that is indexed by row number. */
INLINE const scalar *contiguous(in_vector v, range rows, scalar *buffer) {
    if (v.inc == 1) return v.first;
    gather(v, rows, buffer);
    return buffer - rows.begin;
}

static __attribute__((noinline)) void update_strided(tsr_handle h, const rank_update *p) {
    _Alignas(64) scalar buffer[2][SLAB];
    for (int64_t i = 0; i < p->m; i += SLAB) {
        range rows = piece_at(i, SLAB, p->m);
        const scalar *x = contiguous(p->x, rows, buffer[0]);
        update_rows(h, p, x, p->adds_mirror ? contiguous(p->y, rows, buffer[1]) : NULL, rows);
    }
}

tsr_status cpu_update_rank(tsr_handle h, const rank_update *p) {
    bool real_alpha = p->a.structure == HERMITIAN && !p->adds_mirror;
    if (real_alpha ? *(const real *)p->alpha == 0 : *p->alpha == 0) return TSR_SUCCESS;
    if (p->x.inc == 1 && (p->y.inc == 1 || !p->adds_mirror))
        update_rows(h, p, p->x.first, p->y.first, (range){0, p->m});
    else
        update_strided(h, p);
    return TSR_SUCCESS;
}
