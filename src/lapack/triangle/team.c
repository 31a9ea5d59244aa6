/* How a team shares the strips of a triangle, in potrf, trtri and lauum. */
#include "lapack/triangle/strips.h"

/* The scalars of the longest strips, each of which is shorter than the last by its height. */
static int64_t scalars_of_strips(int64_t order, int64_t count) {
    int64_t height = active_cholesky_kernels()->strip_rows;
    return height * (count * (order + LINE) - height * (count * (count - 1) / 2));
}

static int64_t time_of_strips(int64_t order) { return time_to_multiply(order, order, order / 6); }

bool deal_strips(execution *e, int64_t order, int64_t rows, dealt_strips *dealt) {
    int64_t count = divide_up(rows, active_cholesky_kernels()->strip_rows);
    /* With one strip each, the threads would all wait for the longest. */
    int threads = (int)min(tsri_threads_worth(e, time_of_strips(order)), count / 2);
    if (threads <= 1) return false;
    *dealt =
        (dealt_strips){order, count, threads, .each = (int)divide_up(count, threads),
                       .room = take_scratch(e, scalars_of_strips(order, count) * sizeof(scalar))};
    return dealt->room != NULL;
}

void run_on_strips(execution *e, const dealt_strips *dealt, task_function *run,
                   const void *shared) {
    /* Each job claims the time of them all, so that it keeps the same team. */
    tsri_run(e, &(job){.run = run,
                       .shared = shared,
                       .tasks = dealt->threads * dealt->each,
                       .nanoseconds = time_of_strips(dealt->order)});
}

scalar *room_of_strip(const dealt_strips *dealt, int64_t longer) {
    return dealt->room + scalars_of_strips(dealt->order, longer);
}
