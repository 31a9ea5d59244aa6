/* tpttr and trttp. A column is contiguous on both sides, so the C library copies it. */
#include "cpu/cpu.h"

typedef struct {
    const triangle_copy *p;
    int tasks;
} plan;

static void copy_task(UNUSED execution *e, const void *context, int t) {
    const plan *s = context;
    const triangle_copy *p = s->p;
    range columns = triangle_part(p->n, p->from.lower, s->tasks, t);
    for (int64_t j = columns.begin; j < columns.end; j++) {
        range rows = p->from.lower ? (range){j, p->n} : (range){0, j + 1};
        memcpy((scalar *)element_at(&p->to, rows.begin, j), element_at(&p->from, rows.begin, j),
               length_of(rows) * sizeof(scalar));
    }
}

tsr_status cpu_copy_triangle(execution *e, const triangle_copy *p) {
    int64_t time = time_to_read(p->n * p->n);
    plan s = {p, tsri_threads_worth(e, time)};
    tsri_run(e, &(job){copy_task, &s, s.tasks, time, .sweep = false});
    return TSR_SUCCESS;
}
