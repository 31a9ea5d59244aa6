/* Narrow bands by rows. Each task has its own rows, and no sum passes from one task to another, so
 * the cuts change no bit.
 *
 * The kernels want x contiguous and, as a rule, apart from the result. Otherwise a window slides
 * along x, and holds the old values that a chunk of rows needs:
 *
 *     x        . . . . . | before | the chunk's rows | after | . . . . .
 *                        '------------ window --------------'  -->
 *
 * In place, the rows at one end of a task read x that its neighbour overwrites. These seams are
 * worked out before the tasks start, and each task stores its own when it ends. */
#include "cpu/matvec/methods.h"

enum {
    MOST_TASKS = 256,
    /* One thread does all the seams, so they must be a small part of the rows. */
    ROWS_PER_SEAM_ROW = 64,
    /* A task's rows give each stream that it reads a few KiB. A band is one stream, unless it is
     * stored by diagonals. */
    FEWEST_ROWS = CHUNK / 2,
    FEWEST_ROWS_BY_DIAGONALS = 2 * CHUNK,
    /* This holds the window of any band that is not stored by diagonals. */
    WINDOW_ON_STACK = 2 * CHUNK,
};

typedef struct {
    const matvec *p;
    rows_kernel *multiply;
    int tasks;
    int64_t before, after; /* how far a row's terms reach to each side; in place, one is 0 */
    bool windowed;
    int64_t window_size;
    scalar *windows;   /* one for each task, or null if they fit on the stack */
    int64_t seam_rows; /* of each task, or 0 */
    scalar *seams;
} row_cut;

static range rows_of_task(const row_cut *s, int task) {
    return even_part(results_of(s->p), CACHE_LINE, s->tasks, task);
}

static range seam_of(const row_cut *s, range rows) {
    if (s->before > 0) return (range){rows.begin, rows.begin + s->seam_rows};
    return (range){rows.end - s->seam_rows, rows.end};
}

static range rows_beside_seam(const row_cut *s, range rows) {
    if (s->before > 0) return (range){rows.begin + s->seam_rows, rows.end};
    return (range){rows.begin, rows.end - s->seam_rows};
}

/* Through the window, or through a buffer for strided results, or both. */
static void multiply_in_chunks(const row_cut *s, int task, const matvec *p, range rows) {
    bool buffered = !has_contiguous_results(p);
    matvec contiguous = *p;
    if (buffered) contiguous.alpha = NULL;
    _Alignas(CACHE_LINE_BYTES) scalar on_stack[WINDOW_ON_STACK];
    _Alignas(CACHE_LINE_BYTES) scalar results[CHUNK];
    scalar *window = s->windows ? s->windows + task * s->window_size : on_stack;
    scalar *at_chunk = window + round_up(s->before, CACHE_LINE); /* holds x[i] */
    int64_t fetched = max(rows.begin - s->before, 0);            /* the end of the x so far */

    for (int64_t i = rows.begin; i < rows.end; i += CHUNK) {
        range chunk = piece_at(i, CHUNK, rows.end);
        if (s->windowed) {
            if (i > rows.begin)
                memmove(at_chunk - s->before, at_chunk + CHUNK - s->before,
                        (s->before + s->after) * sizeof *window);
            range wanted = {fetched, min(chunk.end + s->after, terms_of(p))};
            gather(p->x, wanted, at_chunk + (fetched - i));
            fetched = wanted.end;
            contiguous.x.first = at_chunk - i;
        }
        if (buffered) contiguous.z.first = results - i;
        s->multiply(&contiguous, chunk);
        if (buffered) finish_results(p, chunk, results, NULL);
    }
}

/* p is the cut's product, or a copy with another z. */
static void multiply_rows(const row_cut *s, int task, const matvec *p, range rows) {
    if (s->windowed || !has_contiguous_results(p))
        multiply_in_chunks(s, task, p, rows);
    else
        s->multiply(p, rows);
}

static void multiply_seams(const row_cut *s) {
    for (int task = 0; task < s->tasks; task++) {
        range seam = seam_of(s, rows_of_task(s, task));
        matvec aside = *s->p;
        aside.z = (out_vector){s->seams + task * s->seam_rows - seam.begin, 1};
        multiply_rows(s, task, &aside, seam);
    }
}

static void multiply_task(UNUSED execution *e, const void *shared, int task) {
    const row_cut *s = shared;
    range rows = rows_of_task(s, task);
    multiply_rows(s, task, s->p, rows_beside_seam(s, rows));
    if (s->seams) scatter(s->seams + task * s->seam_rows, seam_of(s, rows), s->p->z);
}

/* Each row reads its elements of A and one of x, and writes a result. */
static int64_t scalars_moved(const matvec *p) {
    return results_of(p) * (diagonals_held(&p->a) + 2);
}

static int count_tasks(const matvec *p, int64_t seam_rows) {
    if (scalars_moved(p) < 2 * TASK_SCALARS) return 1;
    int64_t fewest_rows = max(p->a.by_diagonals ? FEWEST_ROWS_BY_DIAGONALS : FEWEST_ROWS,
                              ROWS_PER_SEAM_ROW * seam_rows);
    int64_t wanted = min(scalars_moved(p) / TASK_SCALARS, results_of(p) / fewest_rows);
    return (int)clamp(wanted, 1, MOST_TASKS);
}

static void run_tasks(execution *e, const row_cut *s) {
    tsri_run(e, &(job){.run = multiply_task,
                       .shared = s,
                       .tasks = s->tasks,
                       .nanoseconds = time_to_read(scalars_moved(s->p)),
                       .sweep = true});
}

/* Only a band that is stored by diagonals can be so wide, and it is never multiplied in place. */
static void run_with_large_windows(execution *e, row_cut *s) {
    assert(s->p->a.by_diagonals && s->seam_rows == 0);
    s->windows = take_scratch(e, s->tasks * s->window_size * sizeof(scalar));
    if (s->windows)
        run_tasks(e, s);
    else
        active_matvec_kernels()->multiply_diagonals_singly(s->p, (range){0, results_of(s->p)});
    release_scratch(e, s->windows);
}

/* Without memory for the seams, all the rows go as one task, which has none. */
static void run_with_seams(execution *e, row_cut *s) {
    s->seams = take_scratch(e, s->tasks * s->seam_rows * sizeof(scalar));
    if (s->seams) {
        multiply_seams(s);
        run_tasks(e, s);
    } else {
        multiply_rows(s, 0, s->p, (range){0, results_of(s->p)});
    }
    release_scratch(e, s->seams);
}

void matvec_by_rows(execution *e, const matvec *p) {
    const matvec_kernels *k = active_matvec_kernels();
    range offsets = offsets_in_row(&p->a);
    if (has_mirror(&p->a)) offsets = (range){1 - diagonals_held(&p->a), diagonals_held(&p->a)};
    bool in_place = !p->alpha && p->x.first == p->z.first;
    row_cut s = {.p = p,
                 .multiply = p->a.by_diagonals ? k->multiply_diagonals : k->multiply_band,
                 .before = max(-offsets.begin, 0),
                 .after = max(offsets.end - 1, 0),
                 .windowed = p->x.inc != 1 || (in_place && !is_tight(&p->a, k->largest_tight_lda))};
    int64_t reach = s.before + s.after;
    int64_t seam_rows = in_place ? round_up(reach, CACHE_LINE) : 0;
    s.tasks = count_tasks(p, seam_rows);
    s.seam_rows = s.tasks > 1 ? seam_rows : 0;
    /* The last cache line is for aligning the chunk. */
    s.window_size = round_up(reach + X_OVERREAD, CACHE_LINE) + CHUNK + CACHE_LINE;

    if (s.windowed && s.window_size > WINDOW_ON_STACK)
        run_with_large_windows(e, &s);
    else if (s.tasks == 1)
        multiply_rows(&s, 0, p, (range){0, results_of(p)});
    else if (s.seam_rows > 0)
        run_with_seams(e, &s);
    else
        run_tasks(e, &s);
}
