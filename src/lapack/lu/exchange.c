/* laswp. Threads take columns of their own. */
#include "lapack/lu/lu.h"

typedef struct {
    const dense *a;
    const exchanges *list;
    int tasks;
} shared_exchanges;

static void exchange_task(UNUSED execution *e, const void *shared, int task) {
    const shared_exchanges *s = shared;
    active_lu_kernels()->exchange(s->a, even_part(s->a->columns, EXCHANGED_COLUMNS, s->tasks, task),
                                  s->list);
}

void exchange_rows(execution *e, const dense *a, const exchanges *list) {
    int64_t nanoseconds = time_to_exchange(length_of(list->rows), a->columns);
    int tasks = count_lu_tasks(e, nanoseconds, a->columns / EXCHANGED_COLUMNS);
    if (tasks == 1) {
        active_lu_kernels()->exchange(a, (range){0, a->columns}, list);
        return;
    }
    tsri_run(e, &(job){.run = exchange_task,
                       .shared = &(shared_exchanges){a, list, tasks},
                       .tasks = tasks,
                       .nanoseconds = nanoseconds});
}
