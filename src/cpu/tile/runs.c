/* Cutting a move, at the ends of its views' groups, into runs that are evenly spaced. */
#include "cpu/tile/move.h"

/* Where the source and the destination want opposite orders, this many runs of the source are read
 * side by side. Past the caches, the partial lines at the ends of what they write cost more. */
enum { SIDE_BY_SIDE = 16, SIDE_BY_SIDE_STREAMED = 64 };

INLINE int64_t left_in_both(const tile_axis *a, const tile_axis *b, int64_t position, int64_t end) {
    return min(min(left_in_group(a, position), left_in_group(b, position)), end - position);
}

/* One core reads main memory a third faster from a few places at once. */
enum { PLACES = 4, TURN = 128 /* elements */ };

/* Does the ends of long runs, and leaves the rest of them cut into turns. */
static void cut_into_turns(run_kernel *kernel, runs *r) {
    bool is_one = r->inner == 1;
    int64_t length = r->length & -(is_one ? PLACES * TURN : TURN);
    runs ends = part_of_runs(r, length, r->length - length);
    if (ends.length > 0) kernel(&ends);
    if (is_one) {
        r->inner = PLACES;
        r->to.inner = r->from.inner = length /= PLACES;
    }
    r->outer = length / TURN;
    r->length = r->to.outer = r->from.outer = TURN;
}

/* Goes in the destination's order, and joins runs that follow each other on both sides. */
INLINE void run_in_order(run_kernel *kernel, runs *r) {
    if (r->inner == 1 || (r->outer > 1 && r->to.outer < r->to.inner)) swap_loops(r);
    while (r->inner > 1 && r->to.inner == r->length && r->from.inner == r->length) {
        r->length *= r->inner;
        r->inner = 1;
        swap_loops(r);
    }
    int64_t most = r->manner.streams ? SIDE_BY_SIDE_STREAMED : SIDE_BY_SIDE;
    if (r->outer == 1 || r->from.outer >= r->from.inner) most = r->inner;
    if (r->manner.prefetches && r->outer == 1 && r->length >= PLACES * TURN &&
        bits_of(r->to.type) < bits_of(r->from.type)) {
        cut_into_turns(kernel, r);
        most = PLACES;
    }
    for (int64_t left = r->inner; left > 0; left -= most) {
        r->inner = min(most, left);
        kernel(r);
        r->to.first += r->inner * r->to.inner;
        r->from.first += r->inner * r->from.inner;
    }
}

INLINE run_places places_of(const tile_view *view, int64_t i, int64_t j, int64_t length) {
    bool whole_groups = length >> view->across.group_log2;
    return (run_places){view->data, index_of(view, i, j), view->down.step,
                        whole_groups ? view->across.group_step : length, view->type};
}

void tsri_move_runs(const tile_move *m, move_manner manner) {
    const tile_kernels *kernels = active_tile_kernels();
    run_kernel *kernel = m->to.type == m->from.type ? kernels->copy_runs : kernels->convert_runs;
    bool to_is_finer = m->to.across.group_log2 < m->from.across.group_log2;
    const tile_axis *fine = to_is_finer ? &m->to.across : &m->from.across;
    const tile_axis *coarse = to_is_finer ? &m->from.across : &m->to.across;
    bool in_step = fine->group_log2 == coarse->group_log2 &&
                   place_in_group(fine, 0) == place_in_group(coarse, 0);
    for (int64_t i = 0, rows = 0; i < m->rows; i += rows) {
        rows = left_in_both(&m->to.down, &m->from.down, i, m->rows);
        for (int64_t j = 0; j < m->columns;) {
            int64_t length = left_in_both(fine, coarse, j, m->columns);
            int64_t reach = in_step ? m->columns - j : left_in_both(coarse, coarse, j, m->columns);
            int64_t count = length >> fine->group_log2 ? reach >> fine->group_log2 : 1;
            run_places to = places_of(&m->to, i, j, length);
            run_places from = places_of(&m->from, i, j, length);
            run_in_order(kernel, &(runs){length, rows, count, to, from, m->saturates, manner});
            j += count * length;
        }
    }
}

/* The rectangle lies within one group of each axis. */
static void copy_singly(const tile_move *m, int64_t i, int64_t j, int64_t rows, int64_t columns) {
    if (rows == 0 || columns == 0) return;
    runs r = {1, rows, columns, .to = places_of(&m->to, i, j, 1),
              .from = places_of(&m->from, i, j, 1)};
    r.to.outer = m->to.across.step;
    r.from.outer = m->from.across.step;
    if (rows < columns) swap_loops(&r);
    active_tile_kernels()->copy_runs(&r);
}

/* A short rest joins the last piece, where the kernel can overlap it. */
INLINE int64_t piece_of(int64_t left, int64_t most) { return left < most + most / 2 ? left : most; }

void tsri_move_crosswise(const tile_move *m, move_manner manner) {
    int bits = bits_of(m->to.type);
    int64_t least = QUAD_BITS / bits;
    int64_t whole_bytes = bits == 4 ? -2 : -1;
    run_kernel *transpose = active_tile_kernels()->transpose_runs;
    for (int64_t j = 0, columns = 0; j < m->columns; j += columns) {
        columns = piece_of(left_in_both(&m->to.across, &m->from.across, j, m->columns),
                           max(64, 4 * least));
        for (int64_t i = 0, rows = 0; i < m->rows; i += rows) {
            rows = left_in_both(&m->to.down, &m->from.down, i, m->rows);
            if (rows < least || columns < least) {
                copy_singly(m, i, j, rows, columns);
                continue;
            }
            int log2 = m->from.down.group_log2;
            int64_t groups =
                rows >> log2 ? left_in_both(&m->to.down, &m->to.down, i, m->rows) >> log2 : 1;
            runs r = {columns & whole_bytes, rows & whole_bytes, groups, .manner = manner};
            r.to = places_of(&m->to, i, j, 0);
            r.from = places_of(&m->from, i, j, 0);
            r.to.outer = rows * r.to.inner;
            r.from.inner = m->from.across.step;
            r.from.outer = m->from.down.group_step;
            transpose(&r);
            rows *= groups;
            if (bits > 4) continue;
            copy_singly(m, i + rows - rows % 2, j, rows % 2, columns);
            if (columns % 2)
                for (int64_t g = 0; g < groups; g++)
                    copy_singly(m, i + g * r.inner, j + r.length, r.inner, 1);
        }
    }
}
