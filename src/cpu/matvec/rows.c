/* Narrow bands by rows. No sum passes from one task to another, so the cuts change no bit.
 *
 * The kernels want x contiguous and, as a rule, apart from the result. Otherwise a window slides
 * along x and holds the old values that a chunk of rows needs. */
#include "cpu/matvec/matvec.h"

enum {
    MOST_RUNS = 256,        /* of rows, a task each */
    ROWS_PER_SEAM_ROW = 64, /* one thread does all the seams */
    WINDOW_ON_STACK = 2 * CHUNK,
};

typedef struct {
    const matvec *p;
    rows_kernel *multiply;
    int tasks;
    int64_t before, after; /* how far a row's terms reach to each side; in place, one is 0 */
    bool windowed;
    int64_t window_size;
    scalar *windows; /* one for each task, or null if they fit on the stack */
    /* In place, the rows at one end of a task read x that its neighbour overwrites. These seams are
     * worked out before the tasks start. */
    int64_t seam_rows;
    scalar *seams;
} plan;

static range rows_of_task(const plan *s, int t) {
    return even_part(results_of(s->p), LINE, s->tasks, t);
}

static range seam_of(const plan *s, range rows) {
    return s->before ? (range){rows.begin, rows.begin + s->seam_rows}
                     : (range){rows.end - s->seam_rows, rows.end};
}

static void multiply_in_chunks(const plan *s, int t, const matvec *p, range rows) {
    bool buffered = !has_contiguous_results(p);
    matvec contiguous = *p;
    if (buffered) contiguous.alpha = NULL;
    _Alignas(64) scalar on_stack[WINDOW_ON_STACK], results[CHUNK];
    scalar *window = s->windows ? s->windows + t * s->window_size : on_stack;
    scalar *at_row = window + round_up(s->before, LINE); /* holds x[i] */
    int64_t fetched = max(rows.begin - s->before, 0);

    for (int64_t i = rows.begin; i < rows.end; i += CHUNK) {
        range chunk = piece_at(i, CHUNK, rows.end);
        if (s->windowed) {
            if (i > rows.begin)
                memmove(at_row - s->before, at_row + CHUNK - s->before,
                        (s->before + s->after) * sizeof *window);
            range wanted = {fetched, min(chunk.end + s->after, terms_of(p))};
            gather(p->x, wanted, at_row + (fetched - i));
            fetched = wanted.end;
        }
        contiguous.x.first = s->windowed ? at_row - i : p->x.first;
        if (buffered) contiguous.z.first = results - i;
        s->multiply(&contiguous, chunk);
        if (buffered) finish_results(p, chunk, results, NULL);
    }
}

static void multiply_rows(const plan *s, int t, const matvec *p, range rows) {
    if (s->windowed || !has_contiguous_results(p))
        multiply_in_chunks(s, t, p, rows);
    else
        s->multiply(p, rows);
}

static void multiply_task(UNUSED execution *e, const void *context, int t) {
    const plan *s = context;
    range rows = rows_of_task(s, t);
    range seam = seam_of(s, rows);
    multiply_rows(s, t, s->p,
                  s->before ? (range){seam.end, rows.end} : (range){rows.begin, seam.begin});
    if (s->seam_rows) scatter(s->seams + t * s->seam_rows, seam, s->p->z);
}

void matvec_by_rows(execution *e, const matvec *p) {
    const matvec_kernels *k = active_matvec_kernels();
    range offsets = offsets_in_row(&p->a);
    int64_t results = results_of(p);
    int64_t scalars = results * (diagonals_held(&p->a) + 2);
    bool in_place = !p->alpha && p->x.first == p->z.first;
    plan s = {.p = p,
              .multiply = p->a.by_diagonals ? k->multiply_diagonals : k->multiply_band,
              .before = max(has_mirror(&p->a) ? diagonals_held(&p->a) - 1 : -offsets.begin, 0),
              .after = max(has_mirror(&p->a) ? diagonals_held(&p->a) - 1 : offsets.end - 1, 0),
              .windowed = p->x.inc != 1 || (in_place && !is_tight(&p->a, k->largest_tight_lda))};
    int64_t reach = s.before + s.after;
    int64_t seam_rows = in_place ? round_up(reach, LINE) : 0;
    int64_t fewest_rows =
        max(ROWS_PER_SEAM_ROW * seam_rows, p->a.by_diagonals ? 2 * CHUNK : CHUNK / 2);
    s.tasks = scalars < 2 * TASK_SCALARS
                  ? 1
                  : (int)clamp(min(scalars / TASK_SCALARS, results / fewest_rows), 1, MOST_RUNS);
    s.seam_rows = s.tasks > 1 ? seam_rows : 0;
    s.window_size = round_up(reach + X_OVERREAD, LINE) + CHUNK + LINE;
    bool needs_windows = s.windowed && s.window_size > WINDOW_ON_STACK;
    if (s.tasks == 1 && !needs_windows) {
        multiply_rows(&s, 0, p, (range){0, results});
        return;
    }

    int64_t room = needs_windows ? s.window_size : s.seam_rows; /* a band in place is narrow */
    scalar *memory = room ? take_scratch(e, s.tasks * room * sizeof(scalar)) : NULL;
    if (room && !memory) {
        if (needs_windows) /* only a band that is stored by diagonals can be so wide */
            k->multiply_diagonals_singly(p, (range){0, results});
        else /* one task has no seams */
            multiply_rows(&s, 0, p, (range){0, results});
        return;
    }
    *(needs_windows ? &s.windows : &s.seams) = memory;
    for (int t = 0; s.seam_rows && t < s.tasks; t++) {
        range seam = seam_of(&s, rows_of_task(&s, t));
        matvec aside = *p;
        aside.z = (out_vector){s.seams + t * s.seam_rows - seam.begin, 1};
        multiply_rows(&s, t, &aside, seam);
    }
    tsri_run(e, &(job){multiply_task, &s, s.tasks, time_to_read(scalars), .sweep = true});
    release_scratch(e, memory);
}
