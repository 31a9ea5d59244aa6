/* Cutting a move into rectangles for the threads.
 *
 * The destination is seen as runs that lie a pitch apart. A cut goes between the runs, so that each
 * task has whole ones, or else through all of them. With 4-bit elements, no two tasks may write to
 * one byte, and that narrows the choice. */
#include "cpu/tile/move.h"

enum {
    /* One core reads and writes this many bytes in a nanosecond, or half as many if it converts. */
    BYTES_PER_NS = 64,
    /* A thread's share is cut further into tasks of about this size, so that a sweep can start on
     * the part that is still in the cache. */
    TASK_BYTES = 1 << 20,
    MOST_TASKS_PER_THREAD = 8,
    /* Cuts are this many rows or columns apart, which is a multiple of every group and of MX_BLOCK.
     */
    GRAIN = 64,
};

typedef struct {
    const tile_move *whole;
    part_function *run;
    const void *context;
    move_manner manner;
    bool cuts_rows; /* so each task has some of the rows and all the columns; or the reverse */
    int64_t lead;   /* how far before the first row, or column, the first grain starts */
    int tasks;
} move_job;

static void run_part(UNUSED execution *e, const void *shared, int task) {
    const move_job *work = shared;
    range rows = {0, work->whole->rows};
    range columns = {0, work->whole->columns};
    range *cut = work->cuts_rows ? &rows : &columns;
    range grains = even_part(cut->end + work->lead, GRAIN, work->tasks, task);
    *cut = (range){max(grains.begin - work->lead, 0), grains.end - work->lead};
    work->run(work->context, rows, columns, work->manner);
}

/* One direction of a move: its length, and its axis in both views. */
typedef struct {
    int64_t length;
    const tile_axis *to, *from;
} move_direction;

INLINE move_direction direction_of(const tile_move *m, bool is_down) {
    if (is_down) return (move_direction){m->rows, &m->to.down, &m->from.down};
    return (move_direction){m->columns, &m->to.across, &m->from.across};
}

/* Whole runs are best, as long as there are enough of them. But where both views are in strips, it
 * is the whole strips that lie together. */
INLINE bool cuts_between_runs(move_direction along, move_direction between, bool in_nibbles,
                              int64_t tasks) {
    /* With an odd pitch, a cut through the runs would split a byte in every other one. */
    if (in_nibbles && between.to->step % 2 != 0 && between.length > 1) return true;
    int64_t enough = GRAIN * tasks;
    if (has_groups(along.to) && has_groups(along.from))
        return along.length < min(enough, between.length);
    return between.length >= min(enough, along.length);
}

/* The grains follow the destination's groups and bytes. If it is indifferent, they follow the
 * source's. */
INLINE int64_t lead_of(move_direction cut, bool in_nibbles) {
    const tile_axis *followed = has_groups(cut.to) || in_nibbles ? cut.to : cut.from;
    return followed->first % GRAIN;
}

void tsri_run_in_parts(execution *e, const tile_move *m, part_function *run, const void *context) {
    int64_t bytes = m->rows * m->columns / 8 * (bits_of(m->to.type) + bits_of(m->from.type));
    int64_t nanoseconds = bytes / BYTES_PER_NS * (m->to.type == m->from.type ? 1 : 2);
    int64_t threads = tsri_threads_worth(e, nanoseconds);
    int64_t tasks = threads * clamp(bytes / TASK_BYTES / threads, 1, MOST_TASKS_PER_THREAD);

    bool runs_are_rows = runs_across(&m->to, m->rows, m->columns);
    move_direction along = direction_of(m, !runs_are_rows);
    move_direction between = direction_of(m, runs_are_rows);
    bool in_nibbles = bits_of(m->to.type) == 4;
    bool keeps_runs_whole = cuts_between_runs(along, between, in_nibbles, tasks);
    move_direction cut = keeps_runs_whole ? between : along;
    int64_t lead = lead_of(cut, in_nibbles);
    /* In runs that start within a byte, a cut must move by one to fall between two bytes. */
    if (in_nibbles && !keeps_runs_whole) lead ^= index_along(between.to, 0) % 2;

    move_job work = {.whole = m,
                     .run = run,
                     .context = context,
                     .manner.prefetches = bytes > machine()->l2_bytes,
                     .manner.streams = bytes >= machine()->operands.in_memory,
                     .cuts_rows = keeps_runs_whole == runs_are_rows,
                     .lead = lead,
                     .tasks = (int)min(tasks, divide_up(cut.length + lead, GRAIN))};
    tsri_run(e, &(job){.run = run_part,
                       .shared = &work,
                       .tasks = work.tasks,
                       .nanoseconds = nanoseconds,
                       .sweep = work.manner.prefetches});
}
