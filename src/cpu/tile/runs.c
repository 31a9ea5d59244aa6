/* Cutting a simple move, at the ends of its views' groups, into runs that are evenly spaced. */
#include "cpu/tile/move.h"

/* How many positions, from this one up to `end`, are evenly spaced on the axis. */
INLINE int64_t evenly_spaced(const tile_axis *axis, int64_t position, int64_t end) {
    return min(left_in_group(axis, position), end - position);
}

INLINE int64_t evenly_spaced_in_both(const tile_axis *a, const tile_axis *b, int64_t position,
                                     int64_t end) {
    return min(left_in_group(a, position), evenly_spaced(b, position, end));
}

/* For a length that lies within one group. */
INLINE bool is_whole_group(const tile_axis *axis, int64_t length) {
    return (length >> axis->group_log2) != 0;
}

/* ---- The order of the runs ---- */

/* Where the source and the destination want opposite orders, this many runs of the source are read
 * side by side. Past the caches, the partial cache lines at the ends of what they write cost more.
 */
enum { SIDE_BY_SIDE = 16, SIDE_BY_SIDE_STREAMED = 64 };

/* One core reads main memory a third faster from a few places at once. They take turns, of this
 * many elements each. */
enum { PLACES = 4, TURN = 128 };

/* A conversion that narrows mostly reads. */
INLINE bool gains_from_turns(const runs *r) {
    return r->manner.prefetches && r->outer == 1 && r->length >= PLACES * TURN &&
           bits_of(r->to.type) < bits_of(r->from.type);
}

/* Makes the outer loop go through the turns of long runs. A single run is first cut into one for
 * each place. What is left over at the ends is moved here and now. */
static void cut_into_turns(run_kernel *kernel, runs *r) {
    bool is_single = r->inner == 1;
    int64_t length = r->length & -(is_single ? PLACES * TURN : TURN);
    runs ends = part_of_runs(r, length, r->length - length);
    if (ends.length > 0) kernel(&ends);
    if (is_single) {
        length /= PLACES;
        r->inner = PLACES;
        r->to.inner = length;
        r->from.inner = length;
    }
    r->length = TURN;
    r->outer = length / TURN;
    r->to.outer = TURN;
    r->from.outer = TURN;
}

/* Goes in the destination's order, and joins runs that follow each other on both sides. */
INLINE void run_in_order(run_kernel *kernel, runs *r) {
    if (r->inner == 1 || (r->outer > 1 && r->to.outer < r->to.inner)) swap_loops(r);
    while (r->inner > 1 && r->to.inner == r->length && r->from.inner == r->length) {
        r->length *= r->inner;
        r->inner = 1;
        swap_loops(r);
    }

    int64_t at_once = r->inner; /* how much of the inner loop one call of the kernel gets */
    bool opposes_source = r->outer > 1 && r->from.outer < r->from.inner;
    if (opposes_source) {
        at_once = r->manner.streams ? SIDE_BY_SIDE_STREAMED : SIDE_BY_SIDE;
    } else if (gains_from_turns(r)) {
        cut_into_turns(kernel, r);
        at_once = PLACES;
    }
    for (int64_t left = r->inner; left > 0; left -= at_once) {
        r->inner = min(at_once, left);
        kernel(r);
        r->to.first += r->inner * r->to.inner;
        r->from.first += r->inner * r->from.inner;
    }
}

/* ---- Both views run across ---- */

/* Runs of `length` from element (i, j) on. The inner loop goes down, and the outer one across. */
INLINE run_places places_of(const tile_view *view, int64_t i, int64_t j, int64_t length) {
    return (run_places){.data = view->data,
                        .first = index_of(view, i, j),
                        .inner = view->down.step,
                        .outer = is_whole_group(&view->across, length) ? view->across.group_step
                                                                       : length,
                        .type = view->type};
}

/* A run ends where a group of either view does. The view with the finer groups has several whole
 * ones within each of the other's, and one call takes those together. If the groups of both views
 * coincide, it takes all that are whole. */
void tsri_move_runs(const tile_move *m, move_manner manner) {
    const tile_kernels *kernels = active_tile_kernels();
    run_kernel *kernel = m->to.type == m->from.type ? kernels->copy_runs : kernels->convert_runs;
    bool to_is_finer = m->to.across.group_log2 < m->from.across.group_log2;
    const tile_axis *fine = to_is_finer ? &m->to.across : &m->from.across;
    const tile_axis *coarse = to_is_finer ? &m->from.across : &m->to.across;
    bool coincide = fine->group_log2 == coarse->group_log2 &&
                    place_in_group(fine, 0) == place_in_group(coarse, 0);
    int64_t i = 0;
    while (i < m->rows) {
        int64_t rows = evenly_spaced_in_both(&m->to.down, &m->from.down, i, m->rows);
        int64_t j = 0;
        while (j < m->columns) {
            int64_t length = evenly_spaced_in_both(fine, coarse, j, m->columns);
            int64_t reach = coincide ? m->columns - j : evenly_spaced(coarse, j, m->columns);
            int64_t groups = is_whole_group(fine, length) ? reach >> fine->group_log2 : 1;
            runs r = {.length = length,
                      .inner = rows,
                      .outer = groups,
                      .to = places_of(&m->to, i, j, length),
                      .from = places_of(&m->from, i, j, length),
                      .saturates = m->saturates,
                      .manner = manner};
            run_in_order(kernel, &r);
            j += groups * length;
        }
        i += rows;
    }
}

/* ---- The source runs down ---- */

/* A transpose reads this many columns of the source side by side, or four quads' worth if that is
 * more. Each row of the destination then gets at least a cache line. */
enum { TRANSPOSED_COLUMNS = 64, TRANSPOSED_QUADS = CACHE_LINE_BYTES / QUAD_BYTES };

/* Each element is a run of its own. The rectangle lies within one group of each axis, and may be
 * empty. */
static void copy_singly(const tile_move *m, int64_t i, int64_t j, int64_t rows, int64_t columns) {
    if (rows == 0 || columns == 0) return;
    runs r = {.length = 1,
              .inner = rows,
              .outer = columns,
              .to = places_of(&m->to, i, j, 1),
              .from = places_of(&m->from, i, j, 1)};
    r.to.outer = m->to.across.step;
    r.from.outer = m->from.across.step;
    if (rows < columns) swap_loops(&r);
    active_tile_kernels()->copy_runs(&r);
}

/* Transposes `groups` rectangles of `rows` by `columns`, one below the other, from element (i, j)
 * on. If there are several, each is a whole group of the source. */
INLINE void transpose_groups(const tile_move *m, int64_t i, int64_t j, int64_t rows,
                             int64_t columns, int64_t groups, move_manner manner) {
    /* The kernel takes whole bytes, which leaves an odd row or column of nibbles over. */
    bool in_nibbles = bits_of(m->to.type) == 4;
    int64_t odd_rows = in_nibbles ? rows & 1 : 0;
    int64_t odd_columns = in_nibbles ? columns & 1 : 0;
    runs r = {.length = columns - odd_columns,
              .inner = rows - odd_rows,
              .outer = groups,
              .to = places_of(&m->to, i, j, 0),
              .from = places_of(&m->from, i, j, 0),
              .manner = manner};
    r.to.outer = rows * r.to.inner;
    r.from.inner = m->from.across.step;
    r.from.outer = m->from.down.group_step;
    active_tile_kernels()->transpose_runs(&r);

    assert(odd_rows == 0 || groups == 1);
    if (odd_rows > 0) copy_singly(m, i + r.inner, j, odd_rows, columns);
    if (odd_columns > 0) {
        for (int64_t g = 0; g < groups; g++)
            copy_singly(m, i + g * rows, j + r.length, r.inner, odd_columns);
    }
}

void tsri_move_crosswise(const tile_move *m, move_manner manner) {
    assert(m->to.type == m->from.type);
    int64_t in_quad = QUAD_BITS / bits_of(m->to.type);
    int64_t usual_columns = max(TRANSPOSED_COLUMNS, TRANSPOSED_QUADS * in_quad);
    int64_t j = 0;
    while (j < m->columns) {
        int64_t columns = evenly_spaced_in_both(&m->to.across, &m->from.across, j, m->columns);
        /* A short rest joins the last piece, where the kernel can overlap it. */
        if (columns >= usual_columns + usual_columns / 2) columns = usual_columns;
        int64_t i = 0;
        while (i < m->rows) {
            int64_t rows = evenly_spaced_in_both(&m->to.down, &m->from.down, i, m->rows);
            int64_t groups = 1;
            if (rows < in_quad || columns < in_quad) {
                copy_singly(m, i, j, rows, columns);
            } else {
                if (is_whole_group(&m->from.down, rows))
                    groups = evenly_spaced(&m->to.down, i, m->rows) >> m->from.down.group_log2;
                transpose_groups(m, i, j, rows, columns, groups, manner);
            }
            i += groups * rows;
        }
        j += columns;
    }
}
