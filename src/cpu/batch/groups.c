/* Groups of products. A long group, which is a good part of the work, has all the threads to
 * itself. The short ones then go to tasks, in runs of consecutive groups that take about equally
 * long. A task passes over the long groups in its run. */
#include "cpu/batch/batch.h"

#include <assert.h>

enum {
    /* Their starts are kept on the stack. */
    MOST_TASKS = 256,
    /* With several tasks each, the threads can make up for an error in the estimates of time. */
    TASKS_PER_THREAD = 8,
    /* What it takes to make a group's view and to set its kernel up. */
    GROUP_NS = 50,
    /* A shorter group does not repay a job of its own, however few the others are. */
    WORTH_SHARING_NS = 20000,
};

/* A group, and the number of members in the groups before it. */
typedef struct {
    int64_t group, before;
} group_place;

typedef struct {
    const group_list *groups;
    int64_t long_ns; /* a group is long from this time on */
    group_place starts[MOST_TASKS + 1];
} group_runs;

static int64_t time_of_group(group_shape s) {
    return GROUP_NS + time_of_many(s.count, time_of_product(s.m, s.n, s.k));
}

static void run_group(execution *e, const group_list *groups, group_place at) {
    matmul product;
    matmul_members members;
    if (groups->view_of(groups->context, at.group, at.before, &product, &members))
        cpu_matmul_batch(e, &product, &members);
}

static void run_short_groups(execution *e, const void *shared, int task) {
    const group_runs *runs = shared;
    const group_list *groups = runs->groups;
    for (group_place at = runs->starts[task]; at.group < runs->starts[task + 1].group; at.group++) {
        group_shape shape = groups->shape_of(groups->context, at.group);
        if (time_of_group(shape) < runs->long_ns) run_group(e, groups, at);
        at.before += shape.count;
    }
}

tsr_status cpu_matmul_groups(execution *e, const group_list *groups) {
    int64_t total_ns = 0;
    for (int64_t group = 0; group < groups->count; group++)
        total_ns += time_of_group(groups->shape_of(groups->context, group));
    int threads = tsri_threads_worth(e, total_ns);
    int64_t task_ns = total_ns / min(TASKS_PER_THREAD * threads, MOST_TASKS - 1) + 1;

    group_runs runs; /* no initialiser, which would clear all the starts */
    runs.groups = groups;
    bool needs_tasks = threads > 1 && groups->count > 1;
    runs.long_ns = needs_tasks ? max(task_ns, WORTH_SHARING_NS) : 0;

    /* One pass runs the long groups and cuts the short ones into runs. */
    int tasks = 0;
    int64_t short_ns = 0;
    for (group_place at = {0, 0}; at.group < groups->count; at.group++) {
        group_shape shape = groups->shape_of(groups->context, at.group);
        int64_t group_ns = time_of_group(shape);
        if (group_ns >= runs.long_ns) {
            run_group(e, groups, at);
        } else {
            if (short_ns >= tasks * task_ns) runs.starts[tasks++] = at;
            short_ns += group_ns;
        }
        at.before += shape.count;
    }
    assert(tasks <= MOST_TASKS);
    runs.starts[tasks].group = groups->count;
    tsri_run(e, &(job){run_short_groups, &runs, tasks, short_ns, .sweep = false});
    return TSR_SUCCESS;
}
