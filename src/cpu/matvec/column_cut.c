/* The cuts of column_cut.h. The integer part of each square root here is the same in every rounding
 * mode. */
#include "cpu/matvec/column_cut.h"

_Static_assert(MATVEC_SLICE_GRAIN % PANEL_GRAIN == 0, "a slice is whole panels");
_Static_assert((int)MATVEC_MOST_PARTS <= MATVEC_FEWEST_SLICES, "a run is whole slices");

/* The length from a trapezium's pointed end that has this area, if its width grows by one in each
 * step up to `width`. Along a band's columns, this is the inverse of area_of. */
static int64_t length_with_area(int64_t area, int64_t width) {
    int64_t corner = width * width / 2;
    return area < corner ? (int64_t)sqrt(2 * (double)area) : (area + corner) / width;
}

static int64_t nearest_multiple(int64_t x, int64_t grain) {
    return (x + grain / 2) / grain * grain;
}

/* The columns from `begin` up to `end`, when those count from the triangle's short side. */
static range from_short_side(const matvec *p, int64_t begin, int64_t end) {
    return p->a.lower ? (range){p->n - end, p->n - begin} : (range){begin, end};
}

/* Each run is one slice, and ends at a whole line of columns. */
static void cut_into_runs(const matvec *p, int runs, range *columns) {
    if (p->a.structure == GENERAL) {
        for (int run = 0; run < runs; run++) columns[run] = even_part(p->n, LINE, runs, run);
        return;
    }
    int64_t area_of_run = area_of(p) / runs;
    int64_t begin = 0;
    for (int run = 0; run < runs; run++) {
        int64_t wanted = length_with_area(area_of_run * (run + 1), diagonals_held(&p->a));
        int64_t end = run == runs - 1 ? p->n : min(nearest_multiple(wanted, LINE), p->n);
        columns[run] = from_short_side(p, begin, end);
        begin = end;
    }
}

/* For a whole triangle. The slices on its long side are only a few panels wide. So they are cut
 * first, each with an equal share of what is left, and none suffers from the rounding of both of
 * its ends. */
static void cut_into_slices(const matvec *p, int slices, range *columns) {
    int64_t end = p->n;
    for (int slice = slices - 1; slice >= 0; slice--) {
        int64_t begin_squared = end * end * slice / (slice + 1);
        int64_t wanted = (int64_t)sqrt((double)begin_squared);
        int64_t begin = min(nearest_multiple(wanted, MATVEC_SLICE_GRAIN), end);
        columns[slice] = from_short_side(p, begin, end);
        end = begin;
    }
}

/* For a whole symmetric or Hermitian triangle. */
static int count_slices(const matvec *p, int runs) {
    int64_t wanted = min(p->n / MATVEC_SLICE_COLUMNS, MATVEC_MOST_SLICES);
    return wanted < MATVEC_FEWEST_SLICES ? runs : power_of_two_up_to(wanted);
}

/* For a whole triangle that is only dotted. The narrowest slice is half as wide as the average, and
 * must have a panel. */
static int count_dotted_slices(const matvec *p, int runs, int threads) {
    int64_t most = min(p->n / (2 * (int64_t)MATVEC_SLICE_GRAIN), MATVEC_MOST_SLICES);
    return (int)max(runs, min(tasks_for_threads(threads), most));
}

static void refine_triangle(const matvec *p, int runs, int threads, column_cut *cut) {
    if (!adds_columns(&p->a)) {
        cut->slices = count_dotted_slices(p, runs, threads);
    } else if (!dots_columns(&p->a)) {
        int64_t average_rows = p->n / 2;
        cut->pieces = count_row_pieces(threads, runs, average_rows);
    } else {
        cut->slices = count_slices(p, runs);
        cut->slices_per_run = cut->slices / runs;
        cut->tasks_are_runs = cut->slices > runs && tasks_for_threads(threads) <= runs;
    }
}

void cut_columns(const matvec *p, int threads, column_cut *cut) {
    int runs = count_runs(p);
    cut->slices = runs;
    cut->slices_per_run = 1;
    cut->tasks_are_runs = false;
    cut->pieces = 1;
    if (is_whole_triangle(&p->a, p->n)) refine_triangle(p, runs, threads, cut);
    if (cut->slices == runs)
        cut_into_runs(p, runs, cut->columns);
    else
        cut_into_slices(p, cut->slices, cut->columns);
}

/* The first row of a piece other than the first. A slice is a trapezium, whose pointed end is on
 * the diagonal: at the top of a lower triangle's, and at the bottom of an upper one's. */
static int64_t start_of_piece(const matvec *p, range columns, int pieces, int piece) {
    int64_t width = length_of(columns);
    int64_t height = p->a.lower ? p->n - columns.begin : columns.end;
    int64_t area = height * width - width * width / 2;
    int pieces_from_point = p->a.lower ? piece : pieces - piece;
    int64_t rows = length_with_area(area * pieces_from_point / pieces, width);
    return line_start(&p->a, p->m, p->a.lower ? columns.begin + rows : columns.end - rows);
}

range lines_of_piece(const matvec *p, const column_cut *cut, int slice, int piece) {
    range columns = cut->columns[slice];
    assert(is_whole_triangle(&p->a, p->n) && length_of(columns) > 0);
    range lines = lines_of_slice(p, cut, slice);
    if (piece > 0) lines.begin = start_of_piece(p, columns, cut->pieces, piece);
    if (piece < cut->pieces - 1) lines.end = start_of_piece(p, columns, cut->pieces, piece + 1);
    return lines;
}
