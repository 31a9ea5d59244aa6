/* Moves and fills, and how they are cut into tasks. */
#include "cpu/tile/move.h"
#include "runtime/float_modes.h"

enum {
    BYTES_PER_NS = 64,        /* read and written, on one core */
    TASK_BYTES = 1 << 20,     /* beyond one task for each thread */
    BEYOND_CACHES = 32 << 20, /* bytes of both sides */
    TASK_GRAIN = 64,          /* a multiple of every group, and of MX_BLOCK */
    FEW_ELEMENTS = 8192,      /* below this, a move is never worth a second thread */
    PATTERN_BYTES = 1024,
};

/* Of both sides. */
INLINE int64_t bytes_moved(const tile_move *m) {
    return m->rows * m->columns / 8 * (bits_of(m->to.type) + bits_of(m->from.type));
}

typedef struct {
    const tile_move *m;
    part_function *run;
    const void *context;
    bool cuts_rows;
    move_manner manner;
    int64_t lead; /* how far before the first row, or column, the grains start */
    int tasks;
} parts;

static void run_part(UNUSED execution *e, const void *context, int task) {
    const parts *p = context;
    range rows = {0, p->m->rows}, columns = {0, p->m->columns};
    range *cut = p->cuts_rows ? &rows : &columns;
    range grains = even_part(cut->end + p->lead, TASK_GRAIN, p->tasks, task);
    *cut = (range){max(grains.begin - p->lead, 0), grains.end - p->lead};
    p->run(p->context, rows, columns, p->manner);
}

/* Cuts across the destination's pitch where that leaves enough parts. Cuts along it would split
 * bytes if the pitch is odd. */
void tsri_run_in_parts(execution *e, const tile_move *m, part_function *run, const void *context) {
    bool across = runs_across(&m->to, m->rows, m->columns);
    const tile_axis *along = across ? &m->to.across : &m->to.down;
    const tile_axis *lines = across ? &m->to.down : &m->to.across;
    int64_t length = across ? m->columns : m->rows, count = across ? m->rows : m->columns;
    int64_t time = bytes_moved(m) / BYTES_PER_NS * (m->to.type == m->from.type ? 1 : 2);
    int64_t threads = tsri_threads_worth(e, time);
    int64_t tasks = threads * clamp(bytes_moved(m) / TASK_BYTES / threads, 1, 8);
    bool both_in_strips = along->group_log2 != UNGROUPED &&
                          (across ? m->from.across : m->from.down).group_log2 != UNGROUPED;
    int64_t enough = TASK_GRAIN * tasks;
    bool cuts_lines = both_in_strips ? length < min(enough, count) : count >= min(enough, length);
    bool in_nibbles = bits_of(m->to.type) == 4;
    if (in_nibbles && lines->step % 2 && count > 1) cuts_lines = true;

    parts p = {m, run, context, .cuts_rows = cuts_lines == across};
    const tile_axis *axis = cuts_lines ? lines : along;
    const tile_axis *sources = p.cuts_rows ? &m->from.down : &m->from.across;
    p.lead = (axis->group_log2 == UNGROUPED && !in_nibbles ? sources : axis)->first % TASK_GRAIN;
    if (in_nibbles && !cuts_lines) p.lead ^= index_along(lines, 0) % 2;
    p.tasks = (int)min(tasks, divide_up((cuts_lines ? count : length) + p.lead, TASK_GRAIN));
    p.manner.streams = bytes_moved(m) >= BEYOND_CACHES;
    p.manner.prefetches = bytes_moved(m) > machine()->l2_bytes;
    tsri_run(e, &(job){run_part, &p, p.tasks, time, .sweep = p.manner.prefetches});
}

static void move_in_manner(const tile_move *m, move_manner manner) {
    if (m->to.type == m->from.type) {
        tsri_move_in_stages(m, manner);
        return;
    }
    float_modes callers = enter_standard_modes();
    tsri_move_in_stages(m, manner);
    restore_modes(callers);
}

void tsri_move_block(const tile_move *move) { move_in_manner(move, (move_manner){0}); }

static void move_part(const void *context, range rows, range columns, move_manner manner) {
    tile_move part = part_of_move(context, rows, columns);
    move_in_manner(&part, manner);
}

tsr_status tsri_cpu_move_tile(execution *e, const tile_move *move) {
    if (move->rows * move->columns < FEW_ELEMENTS)
        tsri_move_block(move);
    else
        tsri_run_in_parts(e, move, move_part, move);
    return TSR_SUCCESS;
}

/* A move from a view that is the same run over and over. */
tsr_status tsri_cpu_fill_tile(execution *e, const tile_fill *fill) {
    int bits = bits_of(fill->to.type);
    uint32_t code = fill->code * (UINT32_MAX / (UINT32_MAX >> (32 - bits)));
    _Alignas(64) uint32_t pattern[PATTERN_BYTES / sizeof code];
    for (size_t i = 0; i < sizeof pattern / sizeof code; i++) pattern[i] = code;
    tile_view from = buffer_view(pattern, fill->to.type, 0);
    from.across.group_log2 = __builtin_ctz(PATTERN_BYTES * 8 / bits);

    tile_move move = {fill->rows, fill->columns, fill->to, .routine = fill->routine};
    if (!runs_across(&move.to, move.rows, move.columns)) move = move_transposed(&move);
    move.from = from;
    move.from.across.first = move.to.across.first; /* so that their groups end together */
    return tsri_cpu_move_tile(e, &move);
}
