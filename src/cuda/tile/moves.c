/* Moves of tiles on the GPU: the choice of kernel, and how the work is cut. */
#include "cuda/tile/tiles.h"

KERNELS_OF(tile_moves) = {"move_runs", "move_units", "move_staged", "move_bytes", NULL};

/* A region of runs has this many lines if the operand does. The lines of a strip follow each other
 * in memory, so the block then takes long stretches of it. */
enum { USUAL_LINES = 32 };

/* Where the first run must start, at or before element 0 of a line, for all to be aligned. */
static int first_run_of(const operand *o, int run_length) {
    return -(int)(o->view.across.first % run_length);
}

/* A region is no wider than the lines are long. It is wider than usual only if half of its lines
 * would otherwise be beyond the operand's. */
static bool should_widen(int runs_across, int64_t runs, int64_t lines) {
    int region_lines = THREADS / runs_across;
    return runs_across < runs && (region_lines > USUAL_LINES || region_lines / 2 >= lines);
}

/* Cuts a move into regions that have a run for each thread, and returns their number. */
static int64_t cut_by_runs(move_arguments *m, int run_length) {
    m->left = first_run_of(&m->to, run_length);
    int64_t runs = divide_up(m->to.length - m->left, run_length);
    int runs_across = 1;
    while (should_widen(runs_across, runs, m->to.lines)) runs_across *= 2;
    assert(runs_across <= THREADS);
    m->runs_across_log2 = __builtin_ctz(runs_across);
    m->regions_across = divide_up(runs, runs_across);
    return divide_up(m->to.lines, THREADS / runs_across) * m->regions_across;
}

static void align_regions_to(const operand *o, move_arguments *m) {
    if (o->transposed)
        m->top = first_run_of(o, RUN);
    else
        m->left = first_run_of(o, RUN);
}

/* Cuts a move into regions for shared memory, and returns their number. If the lines of both
 * operands run the same way, it is the destination's runs that are aligned. */
static int64_t cut_for_staging(move_arguments *m, int64_t rows, int64_t columns) {
    align_regions_to(&m->from, m);
    align_regions_to(&m->to, m);
    m->regions_across = divide_up(columns - m->left, STAGED_SIDE);
    return divide_up(rows - m->top, STAGED_SIDE) * m->regions_across;
}

static bool goes_by_units(const move_arguments *m) {
    return keeps_codes(m->kind) && is_aligned(&m->to) && is_aligned(&m->from) &&
           m->to.length % unit_length(&m->to) == 0;
}

/* Makes an operand's elements its units. */
static void count_in_units(operand *o) {
    assert(is_aligned(o) && o->length % unit_length(o) == 0);
    int log2 = __builtin_ctz(unit_length(o));
    o->length >>= log2;
    o->view.down.step >>= log2;
    o->view.across.first >>= log2;
    o->view.across.group_step >>= log2;
    o->view.across.group_log2 -= log2;
}

static uint32_t repeated_in_word(uint32_t code, tsr_type type) {
    for (int bits = bits_of(type); bits < 32; bits *= 2) code |= code << bits;
    return code;
}

/* `m` comes with the kind of move and its options. */
static tsr_status launch_move(tsr_handle h, const char *routine, int64_t rows, int64_t columns,
                              tile_view to, tile_view from, move_arguments m) {
    assert(rows > 0 && columns > 0);
    m.to = operand_of(to, rows, columns);
    m.from = operand_of(from, rows, columns);
    visit v = tsri_visit(h, routine, TILE_KERNELS);
    if (has_odd_pitch(&m.to)) {
        LAUNCH(&v, "move_bytes", items_by_element(&m.to), &m);
    } else if (has_scales(m.kind) || m.to.transposed != m.from.transposed) {
        int64_t regions = cut_for_staging(&m, rows, columns);
        LAUNCH(&v, "move_staged", regions, &m);
    } else if (goes_by_units(&m)) {
        m.code = repeated_in_word(m.code, to.type);
        count_in_units(&m.to);
        count_in_units(&m.from);
        int64_t regions = cut_by_runs(&m, 1);
        LAUNCH(&v, "move_units", divide_up(regions, UNITS_IN_FLIGHT), &m);
    } else {
        int64_t regions = cut_by_runs(&m, RUN);
        LAUNCH(&v, "move_runs", regions, &m);
    }
    return tsri_leave(&v);
}

tsr_status tsri_cuda_move(execution *e, const tile_move *p) {
    move_arguments m = {.kind = p->to.type == p->from.type ? COPY : CONVERT,
                        .saturates = p->saturates};
    return launch_move(e->handle, p->routine, p->rows, p->columns, p->to, p->from, m);
}

/* The destination stands in for the source, which is not read. */
tsr_status tsri_cuda_fill(execution *e, const tile_fill *p) {
    move_arguments m = {.kind = FILL, .code = p->code};
    return launch_move(e->handle, p->routine, p->rows, p->columns, p->to, p->to, m);
}

tsr_status tsri_cuda_quantize(execution *e, const block_scaling *p) {
    move_arguments m = {
        .kind = QUANTIZE, .scales = p->scales, .avoids_clipping = p->avoids_clipping};
    return launch_move(e->handle, p->routine, p->rows, p->columns, p->elements, p->values, m);
}

tsr_status tsri_cuda_dequantize(execution *e, const block_scaling *p) {
    move_arguments m = {.kind = DEQUANTIZE, .scales = p->scales, .saturates = p->saturates};
    return launch_move(e->handle, p->routine, p->rows, p->columns, p->values, p->elements, m);
}
