/* tpttr and trttp. A column is contiguous on both sides, so the C library copies it. Each thread
 * takes some columns, of about equal area. */
#include "cpu/cpu.h"

typedef struct {
    const triangle_copy *copy;
    int tasks;
} triangle_copy_job;

static void copy_task(UNUSED execution *e, const void *shared, int task) {
    const triangle_copy_job *work = shared;
    const triangle_copy *p = work->copy;
    range columns = triangle_part(p->n, p->from.lower, work->tasks, task);
    for (int64_t j = columns.begin; j < columns.end; j++) {
        range rows = p->from.lower ? (range){j, p->n} : (range){0, j + 1};
        memcpy((scalar *)element_at(&p->to, rows.begin, j), element_at(&p->from, rows.begin, j),
               length_of(rows) * sizeof(scalar));
    }
}

tsr_status cpu_copy_triangle(execution *e, const triangle_copy *p) {
    /* One triangle is read and one is written. */
    int64_t nanoseconds = time_to_read(p->n * p->n);
    triangle_copy_job work = {.copy = p, .tasks = tsri_threads_worth(e, nanoseconds)};
    tsri_run(
        e,
        &(job){.run = copy_task, .shared = &work, .tasks = work.tasks, .nanoseconds = nanoseconds});
    return TSR_SUCCESS;
}
