/* Triangular bands by rows. Each result is one chain, so the cuts change no bit.
 *
 * The kernels want x contiguous and apart from the result. Otherwise a window slides along x and
 * holds the old values that a chunk of rows needs. */
#include "cpu/matvec.h"

enum {
    MOST_TASKS = 256,
    TASK_SCALARS = (128 << 10) / SCALAR_BYTES, /* a task reads at least this much */
    WINDOW_ON_STACK = 2 * CHUNK,
};

typedef struct {
    const matvec *p;
    rows_kernel *multiply;
    int tasks;
    int64_t before, after; /* how far a row's terms reach to each side of the diagonal */
    bool windowed;
    int64_t window_size;
    scalar *windows; /* one for each task, or null if they fit on the stack */
    /* In place, a task reaches into its neighbour's rows, so those values are saved first:
     * before + after of them for each task. Null if there is no such race. */
    scalar *borders;
} plan;

static range rows_of_task(const plan *s, int t) { return even_part(s->p->n, LINE, s->tasks, t); }

/* The elements of x outside `rows` that they need. One of before and after is 0. */
static range border_of(const plan *s, range rows) {
    return s->before ? (range){max(rows.begin - s->before, 0), rows.begin}
                     : (range){rows.end, min(rows.end + s->after, s->p->n)};
}

/* Copies the old values of some of x, all of which task t's rows need. */
static void fetch(const plan *s, int t, range rows, range wanted, scalar *to) {
    range own = wanted;
    if (s->borders) {
        range border = border_of(s, rows);
        range saved = {max(wanted.begin, border.begin), min(wanted.end, border.end)};
        const scalar *values = s->borders + t * (s->before + s->after);
        if (length_of(saved) > 0)
            memcpy(to + (saved.begin - wanted.begin), values + (saved.begin - border.begin),
                   length_of(saved) * sizeof *to);
        own = (range){max(wanted.begin, rows.begin), min(wanted.end, rows.end)};
    }
    if (length_of(own) > 0) gather(s->p->x, own, to + (own.begin - wanted.begin));
}

static void multiply_task(const void *context, int t) {
    const plan *s = context;
    const matvec *p = s->p;
    _Alignas(64) scalar on_stack[WINDOW_ON_STACK];
    _Alignas(64) scalar results[CHUNK];
    scalar *window = s->windows ? s->windows + t * s->window_size : on_stack;
    range rows = rows_of_task(s, t);
    int64_t lead = round_up(s->before, LINE);
    int64_t fetched = max(rows.begin - s->before, 0);

    for (int64_t i = rows.begin; i < rows.end; i += CHUNK) {
        range chunk = chunk_at(i, rows.end);
        const scalar *x = p->x.first;
        if (s->windowed) {
            scalar *at_row = window + lead; /* holds x[i] */
            if (i > rows.begin)
                memmove(at_row - s->before, at_row + CHUNK - s->before,
                        (s->before + s->after) * sizeof *window);
            range wanted = {fetched, min(chunk.end + s->after, p->n)};
            fetch(s, t, rows, wanted, at_row + (fetched - i));
            fetched = wanted.end;
            x = at_row - i;
        }
        s->multiply(&p->a, p->n, x, i, chunk.end, p->z.inc == 1 ? p->z.first : results - i);
        if (p->z.inc != 1) scatter(results, chunk, p->z);
    }
}

bool matvec_by_rows(tsr_handle h, const matvec *p) {
    const kernels *k = active_kernels();
    range offsets = offsets_in_row(&p->a);
    int64_t scalars = p->n * (diagonals_held(&p->a) + 2);
    bool in_place = p->x.first == p->z.first;
    plan s = {
        .p = p,
        .multiply = p->a.by_diagonals ? k->multiply_diagonals : k->multiply_band,
        .tasks = (int)clamp(min(scalars / TASK_SCALARS, p->n / (CHUNK / 2)), 1, MOST_TASKS),
        .before = max(-offsets.begin, 0),
        .after = max(offsets.end - 1, 0),
        .windowed = in_place || p->x.inc != 1,
    };
    int64_t reach = s.before + s.after;
    s.window_size = round_up(reach + X_OVERREAD, LINE) + CHUNK + LINE;
    bool needs_windows = s.windowed && s.window_size > WINDOW_ON_STACK;
    bool needs_borders = in_place && s.tasks > 1 && reach > 0;

    if (needs_windows || needs_borders) {
        int64_t window_scalars = needs_windows ? s.tasks * s.window_size : 0;
        scalar *memory =
            tsri_scratch(SCRATCH_OF_CALL, (window_scalars + s.tasks * reach) * sizeof(scalar));
        if (!memory) return false;
        if (needs_windows) s.windows = memory;
        if (needs_borders) s.borders = memory + window_scalars;
        for (int t = 0; needs_borders && t < s.tasks; t++)
            gather(p->x, border_of(&s, rows_of_task(&s, t)), s.borders + t * reach);
    }
    tsri_run(h, &(job){multiply_task, &s, s.tasks, time_to_read(scalars), .sweep = true});
    if (needs_windows) tsri_scratch_done(SCRATCH_OF_CALL);
    return true;
}
