/* Groups of products. One that is a good part of the work has all the threads to itself. The others
 * go to tasks, in runs that take about equally long. */
#include "cpu/batch/batch.h"

enum { MOST_TASKS = 256, GROUP_NS = 50 };

typedef struct {
    const group_list *groups;
    int64_t long_time; /* of a group that no task takes */
    struct place {
        int64_t group, before;
    } starts[MOST_TASKS + 1];
} plan;

static int64_t time_of_group(group_shape s) {
    return GROUP_NS + time_of_many(s.count, time_of_product(s.m, s.n, s.k));
}

static void run_task(execution *e, const void *context, int task) {
    const plan *s = context;
    const group_list *g = s->groups;
    for (struct place at = s->starts[task]; at.group < s->starts[task + 1].group; at.group++) {
        group_shape shape = g->shape_of(g->context, at.group);
        if (time_of_group(shape) < s->long_time) g->run(g->context, e, at.group, at.before);
        at.before += shape.count;
    }
}

tsr_status cpu_matmul_groups(execution *e, const group_list *g) {
    enum { WORTH_SHARING_NS = 20000 };
    int64_t total = 0;
    for (int64_t group = 0; group < g->count; group++)
        total += time_of_group(g->shape_of(g->context, group));
    int threads = tsri_threads_worth(e, total);
    int64_t share = total / min(8 * threads, MOST_TASKS - 1) + 1;

    plan s;
    s.groups = g;
    s.long_time = threads == 1 || g->count == 1 ? 0 : max(share, WORTH_SHARING_NS);
    int tasks = 0;
    int64_t rest = 0;
    for (struct place at = {0, 0}; at.group < g->count; at.group++) {
        group_shape shape = g->shape_of(g->context, at.group);
        int64_t time = time_of_group(shape);
        if (time >= s.long_time) {
            g->run(g->context, e, at.group, at.before);
        } else {
            if (rest >= tasks * share) s.starts[tasks++] = at;
            rest += time;
        }
        at.before += shape.count;
    }
    s.starts[tasks].group = g->count;
    tsri_run(e, &(job){run_task, &s, tasks, rest, .sweep = false});
    return TSR_SUCCESS;
}
