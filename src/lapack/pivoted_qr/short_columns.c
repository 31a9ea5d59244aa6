/* The steps that are left once the columns are short, which for a small matrix are all of them.
 * Dot products along such columns would spend their time on their ends, so the columns are
 * transposed, and each takes a lane. A window holds some in that form:
 *
 *     | a a a a a a 0 0 |    the rows from `top` on, padded to whole lines
 *     | a a a a a a 0 0 |
 *     | n n n n n n 0 0 |    the norms
 *     | f f f f f f 0 0 |    their floors
 *
 * As a rule one window holds all the columns to the end. Without scratch memory, they pass
 * through a small one at every step. */
#include "cpu/matmul/matmul.h"
#include "lapack/pivoted_qr/steps.h"

typedef struct {
    scalar *room;
    int64_t ld;
    int64_t top, rows;
    int64_t left; /* the column of A in its first lane */
} window;

enum { NORMS_ROW, FLOORS_ROW, RECORD_ROWS }; /* after those of A */

INLINE scalar *row_of(const window *w, int64_t i) { return w->room + i * w->ld; }

static void fill_window(const pivoted_qr *f, const window *w, int64_t count) {
    int64_t whole_lines = count / LINE * LINE;
    for (int64_t i = 0; whole_lines < count && i < w->rows + RECORD_ROWS; i++)
        memset(row_of(w, i) + whole_lines, 0, LINE * sizeof(scalar));
    active_matmul_kernels()->transpose(w->rows, count, column_of(f, w->left) + w->top, f->a.ld,
                                       w->room, w->ld);
    for (int64_t j = 0; j < count; j++) {
        row_of(w, w->rows + NORMS_ROW)[j] = in_both_parts(f->records.norms[w->left + j]);
        row_of(w, w->rows + FLOORS_ROW)[j] = in_both_parts(f->records.floors[w->left + j]);
    }
}

static void empty_window(const pivoted_qr *f, const window *w, range lanes) {
    active_matmul_kernels()->transpose(length_of(lanes), w->rows, w->room + lanes.begin, w->ld,
                                       column_of(f, w->left + lanes.begin) + w->top, f->a.ld);
    for (int64_t j = lanes.begin; j < lanes.end; j++) {
        f->records.norms[w->left + j] = __real__ row_of(w, w->rows + NORMS_ROW)[j];
        f->records.floors[w->left + j] = __real__ row_of(w, w->rows + FLOORS_ROW)[j];
    }
}

/* Computes afresh the norms that a step has left in doubt, and returns the best lane. */
NOT_INLINE int64_t resolve_doubts(execution *e, const transposed_step *s) {
    int64_t best = s->columns.begin;
    for (int64_t j = s->columns.begin; j < s->columns.end; j++) {
        if (__real__ s->norms[j] < 0) {
            out_vector below = {s->a + s->ld + j, s->ld};
            renew_norm(e, s->rows - 1, below, s->norms + j, s->floors + j);
        }
        if (__real__ s->norms[j] > __real__ s->norms[best]) best = j;
    }
    return best;
}

/* Some lanes take the reflector of step k. Those before them have norms of 0. */
static candidate reflect_window(execution *e, const pivoted_qr *f, const window *w, range lanes,
                                int64_t k) {
    transposed_step s = {.a = row_of(w, k - w->top),
                         .ld = w->ld,
                         .rows = f->a.rows - k,
                         .columns = lanes,
                         .v = column_of(f, k) + k,
                         .tau = f->tau + k,
                         .norms = row_of(w, w->rows + NORMS_ROW),
                         .floors = row_of(w, w->rows + FLOORS_ROW)};
    int64_t best = f->kernels->reflect_transposed(&s);
    if (best == NORMS_IN_DOUBT) best = resolve_doubts(e, &s);
    return (candidate){w->left + best, __real__ s.norms[best]};
}

/* ---- One window for all ---- */

/* The chosen column leaves the window for column k of A, and the one that was k takes its lane. */
static void take_out(const pivoted_qr *f, const window *w, int64_t k, int64_t chosen) {
    if (chosen != k) exchange_columns(f, w->top, k, chosen);
    scalar *to = column_of(f, k) + w->top;
    int64_t own = k - w->left;
    int64_t other = chosen - w->left;
    scalar *row = w->room;
    for (int64_t i = 0; i < w->rows; i++, row += w->ld) {
        to[i] = row[other];
        row[other] = row[own];
    }
    for (int i = 0; i < RECORD_ROWS; i++, row += w->ld) {
        row[other] = row[own];
        row[own] = 0;
    }
}

static void factor_in_window(execution *e, const pivoted_qr *f, const window *w, int64_t chosen) {
    int64_t count = f->a.columns - w->left;
    fill_window(f, w, count);
    range lanes = whole(count);
    for (int64_t k = w->top; k < f->steps.end; k++) {
        take_out(f, w, k, chosen);
        make_reflector(e, f, k);
        lanes.begin++;
        if (length_of(lanes) == 0) return;
        chosen = reflect_window(e, f, w, lanes, k).column;
    }
    empty_window(f, w, lanes);
}

/* ---- Without scratch memory ---- */

NOT_INLINE void factor_through_window(execution *e, const pivoted_qr *f, int64_t first,
                                      int64_t chosen) {
    _Alignas(CACHE_LINE_BYTES) scalar room[(MOST_SHORT_ROWS + RECORD_ROWS) * LINE];
    for (int64_t k = first; k < f->steps.end; k++) {
        bring_to_front(f, k, chosen);
        make_reflector(e, f, k);
        window w = {.room = room, .ld = LINE, .top = k, .rows = f->a.rows - k};
        candidate best = NO_CANDIDATE;
        for (w.left = k + 1; w.left < f->a.columns; w.left += LINE) {
            range lanes = whole(min(f->a.columns - w.left, LINE));
            fill_window(f, &w, lanes.end);
            best = better_of(best, reflect_window(e, f, &w, lanes, k));
            empty_window(f, &w, lanes);
        }
        chosen = best.column;
    }
}

void factor_short_columns(execution *e, const pivoted_qr *f, int64_t first, int64_t chosen) {
    /* An odd number of lines spreads a column over the sets of a cache. */
    window w = {.ld = (divide_up(f->a.columns - first, LINE) | 1) * LINE,
                .top = first,
                .rows = f->a.rows - first,
                .left = first};
    assert(w.rows <= MOST_SHORT_ROWS);
    w.room = take_scratch(e, (w.rows + RECORD_ROWS) * w.ld * sizeof(scalar));
    if (w.room)
        factor_in_window(e, f, &w, chosen);
    else
        factor_through_window(e, f, first, chosen);
    release_scratch(e, w.room);
}
