/* Products of a few rows with a tile of weights: which they are, and how their work is cut. */
#include "cuda/tile/tiles.h"
#include "cuda/tile/weight_arguments.h"

#include "tile/one_lane.h"

#include "tile/formats.h"

#include <math.h>

KERNELS_OF(tile_weights_light) = {"multiply_weights_light", NULL};
KERNELS_OF(tile_weights_heavy) = {"multiply_weights_heavy", NULL};

enum {
    /* With less, most of a slice would be empty. */
    FEWEST_TERMS = 128,
    FEWEST_COLUMNS = SHARE_COLUMNS / 2,
    /* Up to four regions may read the same weights, mostly from the L2 cache. That is quicker than
     * widening them for the general kernels, where they are so many that reading is what counts. */
    MOST_ROWS = 4 * MOST_REGION_ROWS,
    FEWEST_REREAD_WEIGHTS = 1 << 20,
    /* The kernels count in 32 bits, up to the bytes of a row. */
    LONGEST_SIDE = 1 << 28,
    /* The device keeps this much of a multiprocessor's shared memory for each block. */
    RESERVED_SHARED_BYTES = 1024,
};

static int log2_of(int power) { return __builtin_ctz(power); }

static int64_t bytes_of(tsr_type type, int64_t elements) { return elements * bits_of(type) / 8; }

/* ---- Which products these are ---- */

/* Whether the rows can be staged as they are, given a layout and an address that suit. */
static bool may_copy_rows(const factor_by_rows *rows) {
    tsr_type type = rows->elements.type;
    return (type == TSR_F32 || bits_of(type) == 16 || type == TSR_I8) && !rows->scales.data;
}

static bool is_zz2(const tile_view *view) {
    return view->down.group_log2 == 1 || view->across.group_log2 == 1;
}

static bool suits_the_kernels(const weight_arguments *m) {
    const factor_by_rows *weights = &m->weights;
    int bits = bits_of(weights->elements.type);
    if (bits == 32 || weights->elements.type == TSR_E8M0 || is_zz2(&weights->elements))
        return false;
    if (bits == 16 && weights->scales.data) return false;
    if (m->terms < FEWEST_TERMS || weights->rows < FEWEST_COLUMNS) return false;
    if (m->rows.rows <= MOST_REGION_ROWS) return true;
    return m->rows.rows <= MOST_ROWS && bits < 16 && !m->in_integers && may_copy_rows(&m->rows) &&
           (int64_t)m->terms * weights->rows >= FEWEST_REREAD_WEIGHTS;
}

static int pieces_of(tsr_type type) {
    if (bits_of(type) == 32) return MOST_PIECES;
    return type == TSR_F16 ? 2 : 1;
}

static decoder decoder_of(tsr_type type) {
    switch (type) {
    case TSR_E4M3:
    case TSR_E5M2: return FLOAT_BYTES;
    case TSR_I8: return INTEGER_BYTES;
    case TSR_HIF8: return TABLED_BYTES;
    case TSR_BF16: return BF16_HALVES;
    case TSR_F16: return F16_HALVES;
    default: return NIBBLES;
    }
}

static weight_fields fields_of(tsr_type type) {
    decoder how = decoder_of(type);
    if (how != NIBBLES && how != FLOAT_BYTES) return (weight_fields){.sizes = UINT32_MAX};
    minifloat f = minifloat_of(type);
    int shift = BF16_MANTISSA - f.mantissa;
    uint32_t size = (1U << (f.bits - 1)) - 1;
    return (weight_fields){.deficit = F32_BIAS - f.bias,
                           .shift = shift,
                           .kept = in_both_halves(size << shift | BF16_SIGN),
                           .spreader = 1U << (shift - 4),
                           .carry = in_all_bytes(size - f.largest),
                           .sizes = in_all_bytes(how == NIBBLES ? 0x77 : 0x7f)};
}

/* ---- The copies ---- */

static void plan_weight_copies(weight_arguments *m) {
    weight_copies *w = &m->of_weights;
    const tile_view *view = &w->elements.view;
    int bits = weight_bits(m->format);
    int chunk_length = ACCESS_BITS / bits;
    int columns = SHARE_COLUMNS << m->across_log2;
    int terms = 1 << m->slice_terms_log2;
    int length_log2 = log2_of(m->format.by_terms ? columns : terms);
    int strip_log2 = view->across.group_log2 < length_log2 ? view->across.group_log2 : length_log2;
    w->shape = (slice_shape){.lines_log2 = log2_of(m->format.by_terms ? terms : columns),
                             .width_log2 = strip_log2 - log2_of(chunk_length)};
    w->is_aligned = is_aligned(&w->elements) && m->weights.stride % ACCESS_BYTES == 0;
    int64_t last = index_of(view, w->elements.lines - 1, w->elements.length - 1);
    w->extent = divide_up((last + 1) * bits, 8);
    w->slice_step = bytes_of(view->type, index_along(&m->weights.elements.across, terms));

    for (int turn = 0; turn < OWN_CHUNKS; turn++) {
        chunk_place at = place_of_chunk(w->shape, turn * FEEDERS);
        w->chunk_places[turn] = at;
        w->chunk_offsets[turn] =
            bytes_of(view->type, index_of(view, at.line, at.chunk * chunk_length));
    }
    int chunks_across = SHARE_COLUMNS / chunk_length; /* a share, if the lines are terms */
    for (int load = 0; load < SHARE_CHUNKS; load++) {
        chunk_place at = {0, load};
        if (m->format.by_terms)
            at = (chunk_place){load / chunks_across * STEP_TERMS, load % chunks_across};
        w->load_offsets[load] = offset_of_chunk(w->shape, at);
    }
}

static bool must_gather_rows(const weight_arguments *m) {
    const factor_by_rows *f = &m->rows;
    operand o = operand_of(f->elements, f->rows, m->terms);
    if (!may_copy_rows(f) || o.transposed || is_zz2(&o.view)) return true;
    if (f->rows == 1) o.view.down.step = 0; /* The pitch does not matter. */
    return !is_aligned(&o) || f->stride % ACCESS_BYTES != 0;
}

static void plan_row_copies(weight_arguments *m) {
    const tile_view *view = &m->rows.elements;
    row_copies *r = &m->of_rows;
    int terms = 1 << m->slice_terms_log2;
    r->are_gathered = must_gather_rows(m);
    r->type = r->are_gathered ? TSR_F32 : view->type;
    r->chunks = (int)bytes_of(r->type, terms) / ACCESS_BYTES;
    r->neighbours = neighbouring_terms(m->format);
    r->feeders_log2 = log2_of(FEEDERS);
    while (m->region_rows << r->feeders_log2 > FEEDERS) r->feeders_log2--;
    if (r->are_gathered) return;

    int chunk_length = ACCESS_BITS / bits_of(r->type);
    r->row_step = m->rows.rows > 1 ? bytes_of(r->type, view->down.step) : 0;
    r->slice_step = bytes_of(r->type, index_along(&view->across, terms));
    r->turn_step = bytes_of(r->type, index_along(&view->across, chunk_length << r->feeders_log2));
    r->strip_step = bytes_of(r->type, index_along(&view->across, STRIP_BITS / bits_of(r->type)));
}

static int scales_in_slice(const weight_arguments *m) {
    return m->weights.scales.data ? WEIGHT_SLICE_BYTES * 8 / weight_bits(m->format) / MX_BLOCK : 0;
}

static void plan_scale_copies(weight_arguments *m) {
    const tile_view *view = &m->weights.scales;
    if (!view->data) return;
    scale_copies *s = &m->of_scales;
    bool runs_along_terms = view->across.step == 1;
    s->steps_log2 = is_zz2(view) ? 1 : runs_along_terms ? 2 : 0;
    int own_steps = 1 << s->steps_log2;
    int steps = (1 << m->slice_terms_log2) / STEP_TERMS;
    if (view->across.group_log2 == log2_of(STRIP_BYTES) && steps < STRIP_BYTES)
        s->last_in_strip = STRIP_BYTES / steps - 1;
    s->step_in_strip = steps;
    s->step_to_strip = index_along(&view->across, (int64_t)(s->last_in_strip + 1) * steps) -
                       (int64_t)s->last_in_strip * steps;
    int64_t pitch = runs_along_terms ? view->down.step : view->across.step;
    s->are_aligned = (uintptr_t)view->data % SCALES_IN_WORD == 0 &&
                     (is_zz2(view) || pitch % SCALES_IN_WORD == 0);
    s->own_words = scales_in_slice(m) / SCALES_IN_WORD / FEEDERS;
    for (int e = 0; e < SCALES_IN_WORD; e++)
        s->multiplier_offsets[e] =
            offset_of_multiplier(m->format, m->across_log2, e / own_steps, e % own_steps);
}

/* ---- Shared memory ---- */

static int in_whole_sweeps(int bytes) {
    return (int)divide_up(bytes, BANK_SWEEP_BYTES) * BANK_SWEEP_BYTES;
}

/* The lines of pieces are padded so that the lanes of one load are in different banks. */
static weight_staging staging_for(const weight_arguments *m, tsr_type staged_rows, int stages) {
    int terms = 1 << m->slice_terms_log2;
    int scales = scales_in_slice(m);
    int padding = 8 * neighbouring_terms(m->format);
    weight_staging s = {.stages = stages};
    s.troubles = m->format.how == TABLED_BYTES ? WEIGHT_TABLE_BYTES : 0;
    s.first_stage = s.troubles + in_whole_sweeps(sizeof(item_troubles));
    s.scales_in_stage = WEIGHT_SLICE_BYTES + (int)bytes_of(staged_rows, m->region_rows * terms);
    s.stage_bytes = in_whole_sweeps(s.scales_in_stage + scales);
    s.pieces = s.first_stage + stages * s.stage_bytes;
    s.piece_pitch = in_whole_sweeps(2 * terms) + padding;
    s.pieces_bytes = m->region_rows * m->pieces * s.piece_pitch;
    for (int piece = 0; piece < MOST_PIECES; piece++)
        s.piece_offsets[piece] =
            (piece < m->pieces ? piece : m->pieces - 1) * m->region_rows * s.piece_pitch;
    s.multipliers = s.pieces + 2 * s.pieces_bytes;
    s.multipliers_bytes = 2 * scales;

    int columns = SHARE_COLUMNS << m->across_log2;
    int lines_of_sums = (SUMMING_WARPS >> m->across_log2) * m->region_rows * m->pieces;
    s.totals =
        s.first_stage + lines_of_sums * pitch_of_warp_sums(m->across_log2) * (int)sizeof(float);
    s.total_row_step = m->by_columns ? 1 : columns;
    s.total_column_step = m->by_columns ? MOST_REGION_ROWS + QUAD : 1;
    s.totals_bytes = columns * (MOST_REGION_ROWS + QUAD) * (int)sizeof(float);
    return s;
}

static int end_of_slices(weight_staging s) {
    return s.multipliers + (s.multipliers_bytes ? 2 * s.multipliers_bytes : 2 * LANE_MULTIPLIERS);
}

static int shared_bytes_of(weight_staging s) {
    int for_sums = s.totals + s.totals_bytes;
    return for_sums > end_of_slices(s) ? for_sums : end_of_slices(s);
}

/* For a block, if a multiprocessor is to hold so many. */
static int room_for_block(const gpu *g, int blocks) {
    return (g->most_shared_bytes + RESERVED_SHARED_BYTES) / blocks - RESERVED_SHARED_BYTES;
}

/* In that room. They may be too few to work with. */
static int stages_that_fit(const gpu *g, const weight_arguments *m, tsr_type staged_rows,
                           int blocks) {
    int room = room_for_block(g, blocks);
    weight_staging bare = staging_for(m, staged_rows, 0);
    if (shared_bytes_of(bare) > room) return 0;
    return (room - end_of_slices(bare)) / bare.stage_bytes;
}

static bool is_light(const weight_arguments *m) { return m->bands <= MOST_LIGHT_BANDS; }

/* Whether a multiprocessor can hold two blocks, each with two slices in flight. */
static bool fits_twice(const gpu *g, const weight_arguments *m, tsr_type staged_rows) {
    return is_light(m) && stages_that_fit(g, m, staged_rows, LIGHT_BLOCKS) >= 3;
}

/* ---- The width of the regions, and the splits ---- */

static void set_width(weight_arguments *m, int across_log2) {
    m->across_log2 = across_log2;
    m->slice_terms_log2 =
        log2_of(SUMMING_WARPS * SHARE_TERM_BITS / weight_bits(m->format)) - across_log2;
    m->regions_across = ((m->weights.rows - 1) / SHARE_COLUMNS >> across_log2) + 1;
}

static int64_t regions_of(const weight_arguments *m, int64_t members) {
    return members * m->regions_down * m->regions_across;
}

static void set_splits(weight_arguments *m, int64_t members, int64_t wanted) {
    int slices = ((m->terms - 1) >> m->slice_terms_log2) + 1;
    m->split_slices = (int)divide_up(slices, wanted > 1 ? wanted : 1);
    m->splits = (int)divide_up(slices, m->split_slices);
    m->items = regions_of(m, members) * m->splits;
}

/* The order of the sums must not depend on alignment, so there must be room for gathered rows. */
static bool is_possible(const gpu *g, const weight_arguments *m) {
    bool fills_words_of_scales = 1 << m->slice_terms_log2 >= SCALES_IN_WORD * MX_BLOCK;
    return (fills_words_of_scales || !m->weights.scales.data) &&
           stages_that_fit(g, m, TSR_F32, 1) >= FEWEST_STAGES;
}

/* The times below are in cycles. They come from the counts of instructions in the kernels' loops,
 * and from what an H100 is rated to read in a cycle, for each of its multiprocessors. */
enum { BYTES_IN_CYCLE = 12 };

static int row_elements_in_slice(const weight_arguments *m) {
    return m->region_rows << m->slice_terms_log2;
}

/* What a slice takes of a multiprocessor's time for issuing instructions. */
static double issuing_cycles(const weight_arguments *m) {
    const double copying = 250;
    const double decoding = 2400.0 / weight_bits(m->format);
    const double for_each_band = 800.0 / weight_bits(m->format);
    const double for_each_row_element = 0.02 + 0.03 * m->pieces;
    return copying + decoding + m->bands * for_each_band +
           row_elements_in_slice(m) * for_each_row_element;
}

/* How long the feeders are busy with a slice. They mostly wait for their own instructions, so those
 * of a second block can work meanwhile. */
static double feeding_cycles(const weight_arguments *m) {
    const double copying = 700;
    const double for_each_scale = 0.3;
    const double for_each_row_element = may_copy_rows(&m->rows) ? 0.06 + 0.09 * m->pieces : 2;
    return copying + scales_in_slice(m) * for_each_scale +
           row_elements_in_slice(m) * for_each_row_element;
}

/* What a slice takes of the path to the L2 cache, which serves one line of the cache at a time.
 * This matters only for narrow regions in ND, where each term has a line of its own. */
static double requesting_cycles(const weight_arguments *m) {
    const double for_each_line = 2;
    bool is_nd = m->format.by_terms && m->of_weights.elements.view.across.group_log2 == UNGROUPED;
    return is_nd ? for_each_line * (1 << m->slice_terms_log2) : 0;
}

/* Of the busiest multiprocessor. The rows count as aligned, whether they are or not. */
static double working_cycles(const gpu *g, const weight_arguments *m) {
    const double for_each_item = 1500;
    tsr_type staged_rows = may_copy_rows(&m->rows) ? m->rows.elements.type : TSR_F32;
    int64_t items = divide_up(m->items, g->multiprocessors);
    int64_t turns = fits_twice(g, m, staged_rows) ? divide_up(items, LIGHT_BLOCKS) : items;
    double shared = fmax(issuing_cycles(m), requesting_cycles(m));
    double slice = fmax((double)items * shared, (double)turns * feeding_cycles(m));
    return m->split_slices * slice + (double)turns * for_each_item;
}

/* That work overlaps the reading of the weights, though not perfectly. If there are splits, they go
 * to the workspace and back, and a second launch follows. */
static double estimated_cycles(const gpu *g, const weight_arguments *m, int64_t members) {
    const double bytes_in_cycle = (double)BYTES_IN_CYCLE * g->multiprocessors;
    const double second_launch = 4000;
    const double not_overlapped = 0.2;
    double columns = (double)members * m->weights.rows;
    double working = working_cycles(g, m);
    double reading = columns * m->terms * weight_bits(m->format) / 8 / bytes_in_cycle;
    double cycles = fmax(working, reading) + not_overlapped * fmin(working, reading);
    if (m->splits == 1) return cycles;
    double split_bytes = columns * m->rows.rows * m->splits * sizeof(float);
    return cycles + second_launch + 2 * split_bytes / bytes_in_cycle;
}

/* Tries each width without splits, and with as many as give a multiprocessor one block or two. */
static void choose_cut(const gpu *g, weight_arguments *m, int64_t members) {
    double least_cycles = INFINITY;
    int best_across_log2 = -1;
    int best_splits = 1;
    for (int across_log2 = 0; across_log2 <= MOST_ACROSS_LOG2; across_log2++) {
        set_width(m, across_log2);
        if (!is_possible(g, m)) continue;
        for (int64_t blocks = 0; blocks <= LIGHT_BLOCKS; blocks++) {
            set_splits(m, members, blocks * g->multiprocessors / regions_of(m, members));
            double cycles = estimated_cycles(g, m, members);
            if (cycles >= least_cycles) continue;
            least_cycles = cycles;
            best_across_log2 = across_log2;
            best_splits = m->splits;
        }
    }
    assert(best_across_log2 >= 0);
    set_width(m, best_across_log2);
    set_splits(m, members, best_splits);
}

/* ---- The launch ---- */

/* Even where there are no more blocks than multiprocessors, room for a second gives the next launch
 * a head start. But two blocks of that may then land on one multiprocessor, which does no harm only
 * if it can keep up with both. */
static bool leaves_room(const gpu *g, const weight_arguments *m) {
    const double spare = 1.1;
    bool keeps_up = LIGHT_BLOCKS * issuing_cycles(m) <= spare * WEIGHT_SLICE_BYTES / BYTES_IN_CYCLE;
    return fits_twice(g, m, m->of_rows.type) && (m->items > g->multiprocessors || keeps_up);
}

/* Also lays out shared memory. */
static launch_shape plan_launch(const gpu *g, weight_arguments *m) {
    int blocks = leaves_room(g, m) ? LIGHT_BLOCKS : 1;
    int stages = stages_that_fit(g, m, m->of_rows.type, blocks);
    if (stages > MOST_STAGES) stages = MOST_STAGES;
    if (stages > m->split_slices + 1) stages = m->split_slices + 1;
    assert(stages >= FEWEST_STAGES);
    m->shared = staging_for(m, m->of_rows.type, stages);
    int bytes = shared_bytes_of(m->shared);
    int keeping_others_out = room_for_block(g, LIGHT_BLOCKS) + BANK_SWEEP_BYTES;
    if (blocks == 1 && bytes < keeping_others_out) bytes = keeping_others_out;
    return (launch_shape){.name = is_light(m) ? "multiply_weights_light" : "multiply_weights_heavy",
                          .threads = WEIGHT_THREADS,
                          .shared_bytes = bytes};
}

/* All that follows from the two factors alone. */
static void describe_factors(weight_arguments *m) {
    tsr_type type = m->weights.elements.type;
    m->of_weights.elements = operand_of(m->weights.elements, m->weights.rows, m->terms);
    m->format = (weight_format){decoder_of(type), m->of_weights.elements.transposed};
    m->fields = fields_of(type);
    m->lowering = bits_of(type) == 16 ? 1.0F / (1 << LIFT) : 1;

    /* No quad of C may reach from one region into the next. */
    m->regions_down = (int)divide_up(m->rows.rows, MOST_REGION_ROWS);
    m->region_rows = (int)divide_up(m->rows.rows, m->regions_down);
    if (m->regions_down > 1) m->region_rows = (int)divide_up(m->region_rows, QUAD) * QUAD;
    m->pieces = pieces_of(m->rows.elements.type);
    m->bands = (int)divide_up((int64_t)m->region_rows * m->pieces, BAND_LINES);
}

/* A product with few columns goes as its transpose. The order of the sums follows the number of
 * rows, which batch-invariant mode forbids unless they are exact. */
bool tsri_queue_weights(visit *v, const tile_product *p, const member_strides *members) {
    assert(!members->c_list && (p->in_integers || !is_batch_invariant(v->handle)));
    bool has_few_columns = p->n < p->m;
    int64_t columns = has_few_columns ? p->m : p->n;
    if (p->k > LONGEST_SIDE || columns > LONGEST_SIDE / members->count) return false;

    factor_by_rows a = {p->a, p->a_scales, members->a, (int)p->m};
    factor_by_rows b = {view_transposed(p->b), p->b_scales, members->b, (int)p->n};
    weight_arguments m = {.rows = has_few_columns ? b : a,
                          .weights = has_few_columns ? a : b,
                          .terms = (int)p->k,
                          .in_integers = p->in_integers};
    if (!suits_the_kernels(&m)) return false;
    product_results results = tsri_results_of(p, members);
    m.by_columns = results.c.transposed != has_few_columns;
    describe_factors(&m);
    choose_cut(v->gpu, &m, members->count);
    plan_weight_copies(&m);
    plan_row_copies(&m);
    plan_scale_copies(&m);
    launch_shape shape = plan_launch(v->gpu, &m);
    assert(m.items <= INT32_MAX);

    void *sums = tsri_workspace(v, tsri_bytes_of_splits(&results, members->count, m.splits));
    m.results = tsri_results_of_splits(&results, m.splits, sums);
    tsri_launch_shaped(v, shape, m.items, &m);
    tsri_add_splits(v, &results, members->count, m.splits, sums);
    return true;
}
