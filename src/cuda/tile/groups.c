/* Products of tiles with wgmma: the cut of the work, and the copy engine's maps. */
#include "cuda/tile/products.h"

#include "runtime/settings.h"

KERNELS_OF(tile_groups) = {"multiply_by_groups", NULL};

enum {
    STAGING_BYTES = sizeof(group_staging) + SWIZZLE_PERIOD,
};

/* Pairs at work together. */
static int64_t pairs_of(const gpu *g) {
    return (g->multiprocessors < g->most_blocks ? g->multiprocessors : g->most_blocks) / PAIR;
}

/* The kernel runs only on request, because no GPU has yet confirmed it. A misreading of the copy
 * engine or the mbarriers, which their models would share, could hang the device.
 *
 * A result that fits one of the smallest regions would leave a block of each pair idle. */
bool tsri_suits_groups(const gpu *g, const held_product *p) {
    if (!process_settings()->allows_wgmma || !g->is_hopper || pairs_of(g) == 0) return false;
    int64_t rows = p->plan.left.rows;
    int64_t columns = p->plan.right.rows;
    bool can_count = rows <= LARGEST_SIZE && columns <= LARGEST_SIZE &&
                     p->plan.left.terms <= LARGEST_SIZE && p->members <= LARGEST_SIZE;
    return can_count && (rows > GROUP_ROWS || columns > PANEL_ROWS);
}

/* ---- The cut ----
 *
 * Wide regions make the most of each slice, but narrow ones and splits may fill the device better.
 * So each cut gets an estimate of its cycles:
 *
 *     waves (slices max(multiplying, fetching) + delivering) + adding the splits
 */

enum {
    MULTIPLYING_CYCLES = 4, /* for each column of a slice */
    FETCHING_CYCLES = 3,    /* for each row of a slice that a block fetches itself */
    DELIVERING_CYCLES = 16, /* for each column of a region */
    FINISH_CYCLES = 4000,   /* for one more launch */
    SUMS_PER_CYCLE = 300,   /* that the whole device writes to the workspace and reads again */
};

typedef struct {
    int columns;
    bool side_by_side; /* the regions of a pair, which then have their left slices in common */
    bool is_split;
} group_cut;

static int64_t apply_cut(const gpu *g, held_product *p, group_cut cut) {
    int rows = cut.side_by_side ? GROUP_ROWS : PAIR * GROUP_ROWS;
    int columns = cut.side_by_side ? PAIR * cut.columns : cut.columns;
    int64_t items = p->members * cover_sums(&p->plan, rows, columns);
    int64_t to_fill_device = pairs_of(g) / items;
    split_terms(&p->plan, cut.is_split && to_fill_device > 1 ? to_fill_device : 1,
                terms_of_slice(p->held));
    return items * p->plan.splits;
}

static double cycles_of(const gpu *g, held_product *p, group_cut cut) {
    int64_t waves = divide_up(apply_cut(g, p, cut), pairs_of(g));
    const product_plan *plan = &p->plan;
    int fetched =
        cut.side_by_side ? GROUP_ROWS / PAIR + cut.columns : GROUP_ROWS + cut.columns / PAIR;
    int multiplying = MULTIPLYING_CYCLES * cut.columns;
    int fetching = FETCHING_CYCLES * fetched;
    int64_t slices = plan->split_terms / terms_of_slice(p->held);
    int64_t of_item = slices * (multiplying > fetching ? multiplying : fetching) +
                      DELIVERING_CYCLES * cut.columns;
    double cycles = (double)waves * (double)of_item;
    if (plan->splits == 1) return cycles;
    int64_t sums = p->members * plan->splits * plan->left.rows * plan->right.rows;
    return cycles + FINISH_CYCLES + (double)sums / SUMS_PER_CYCLE;
}

/* Of two equal cuts it takes the earlier, which has less to fetch. */
static group_cut best_cut(const gpu *g, held_product *p) {
    group_cut best = {0};
    double fewest = 0;
    for (int columns = MOST_GROUP_COLUMNS; columns > 0; columns -= PANEL_ROWS) {
        for (int choice = 0; choice < 4; choice++) {
            group_cut cut = {columns, .side_by_side = choice % 2 == 1, .is_split = choice >= 2};
            double cycles = cycles_of(g, p, cut);
            if (best.columns > 0 && cycles >= fewest) continue;
            best = cut;
            fewest = cycles;
        }
    }
    return best;
}

/* ---- The maps ---- */

static bool is_in_strips(const held_factor *m) { return m->strip_step != STRIP_BYTES; }

/* For boxes of so many lines, and so many bytes of each. */
static void make_map(visit *v, const held_factor *m, int64_t members, int lines, int width,
                     tensor_map *map) {
    bool in_strips = is_in_strips(m);
    const uint64_t sizes[MAP_RANK] = {in_strips ? STRIP_BYTES : m->line_bytes, m->lines,
                                      in_strips ? m->line_bytes / STRIP_BYTES : 1,
                                      m->member_step ? members : 1};
    const uint64_t steps[MAP_RANK - 1] = {m->line_step, m->strip_step,
                                          m->member_step ? m->member_step : ACCESS_BYTES};
    const uint32_t box[MAP_RANK] = {in_strips ? STRIP_BYTES : width, lines,
                                    in_strips ? width / STRIP_BYTES : 1, 1};
    static const uint32_t every_byte[MAP_RANK] = {1, 1, 1, 1};
    TRY(v, "describe a matrix", cuTensorMapEncodeTiled, map, CU_MAP_OF_BYTES, MAP_RANK, m->data,
        sizes, steps, box, every_byte, CU_MAP_NOT_INTERLEAVED,
        in_strips ? CU_MAP_SWIZZLES_32_BYTES : CU_MAP_SWIZZLES_128_BYTES, CU_MAP_FETCHES_128_BYTES,
        CU_MAP_PADS_WITH_ZEROS);
}

/* A slice is one box, or two if each block of a pair is to fetch a half. But a transposed one that
 * is not in strips has a box for each panel, since a box's lines are at most 128 bytes long. */
static void box_factor(visit *v, const held_factor *from, int64_t members, int rows,
                       boxed_factor *f) {
    f->transposed = from->transposed;
    f->in_strips = is_in_strips(from);
    f->has_members = from->member_step != 0;
    f->boxes = f->is_common ? PAIR : 1;
    if (f->transposed && !f->in_strips) f->boxes = rows / PANEL_ROWS;
    f->box_bytes = rows * SLICE_BYTES / f->boxes;

    bool side_by_side = f->transposed || f->in_strips;
    int lines = f->transposed ? PANEL_ROWS : rows;
    if (!side_by_side) lines /= f->boxes;
    int width = f->box_bytes / lines;
    f->box_lines = side_by_side ? 0 : lines;
    f->box_width = side_by_side ? width : 0;
    make_map(v, from, members, lines, width, &f->map);
}

/* Returns whether the engine can store the results. Their lines must be whole units, and their sums
 * must not need mending. In the workspace, a line has room for its last quad. */
static bool map_results(visit *v, const held_product *p, const product_results *r,
                        tensor_map *map) {
    const tile_view *c = &r->c.view;
    bool is_scaled = p->plan.left.scales.data || p->plan.right.scales.data;
    if (!r->takes_quads || r->members.list || c->across.group_log2 != UNGROUPED || is_scaled)
        return false;
    int bytes = bits_of(c->type) / 8;
    held_factor m = {.data = c->data + index_of(c, 0, 0) * bytes,
                     .lines = r->c.lines,
                     .line_bytes = (r->keeps_sums ? c->down.step : r->c.length) * bytes,
                     .line_step = c->down.step * bytes,
                     .strip_step = STRIP_BYTES,
                     .member_step = r->members.stride};
    if (!has_good_steps(&m) || m.line_bytes % ACCESS_BYTES != 0) return false;
    make_map(v, &m, p->members * p->plan.splits, SHEET_ROWS, SLICE_BYTES, map);
    return true;
}

void tsri_multiply_by_groups(visit *v, held_product *p) {
    assert(v->gpu->most_shared_bytes >= STAGING_BYTES);
    group_cut cut = best_cut(v->gpu, p);
    int64_t items = apply_cut(v->gpu, p, cut);
    tsri_hold_factors(v, p, 1);
    bool is_query = v->most_needed != NULL;
    if (is_query || v->status) return;

    int stages = RING_BYTES / ((GROUP_ROWS + cut.columns) * SLICE_BYTES);
    assert(stages <= MOST_STAGES);
    group_arguments arguments = {.left.is_common = cut.side_by_side,
                                 .right.is_common = !cut.side_by_side,
                                 .plan = plan_for_kernel(p),
                                 .columns = cut.columns,
                                 .stages = stages,
                                 .held = p->held};
    box_factor(v, &p->left, p->members, GROUP_ROWS, &arguments.left);
    box_factor(v, &p->right, p->members, cut.columns, &arguments.right);
    arguments.maps_results = map_results(v, p, &arguments.plan.results, &arguments.of_results);
    int64_t pairs = items < pairs_of(v->gpu) ? items : pairs_of(v->gpu);
    launch_shape shape = {
        .name = "multiply_by_groups", .threads = PAIRED_THREADS, .shared_bytes = STAGING_BYTES};
    tsri_launch_shaped(v, shape, PAIR * pairs, &arguments);
}
