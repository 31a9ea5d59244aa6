/* A product by regions: the choice of their shape, and of which to split and how far.
 *
 * The device works on a wave of regions at once, so a last wave that is nearly empty takes as long
 * as a full one. Its regions can split their terms to fill it. A product with less than one wave is
 * the same case:
 *
 *     time  ->    | whole | whole | split |               the splits go to the workspace,
 *                 | whole | whole | split | finish        and a second launch takes them to C
 *                 | whole | whole | split |
 *
 * Each shape is tried with each number of splits that fills the multiprocessors evenly, and the
 * shortest estimate wins. It follows from the sizes and the model of GPU, and so the bits do too.
 */
#include "core/bits.h"
#include "cuda/matmul/matmul.h"
#include "cuda/matmul/region_arguments.h"

#include <math.h>

KERNELS_OF(regions) = {"multiply_wide_regions",
                       "multiply_middle_regions",
                       "multiply_little_regions",
                       "multiply_narrow_regions",
#if HAS_PORTABLE_KERNELS
                       "multiply_middle_portably",
                       "multiply_little_portably",
#endif
                       "finish_matmul",
                       NULL};

typedef struct {
    const char *name;
    region_shape shape;
    /* The shares of a multiprocessor's peak that several blocks reach together, and one alone. They
     * are reasoned from the instructions of each main loop, and have not been timed. */
    double busy_share, lone_share;
} region_kernel;

/* In each list a kernel without a name is the end. */
static const region_kernel usual_kernels[] = {
    {"multiply_wide_regions", SHAPE_OF(WIDE), 0.82, BY_PRECISION(0.68, 0.82)},
    {"multiply_middle_regions", SHAPE_OF(MIDDLE), 0.74, 0.58},
    {"multiply_little_regions", SHAPE_OF(LITTLE), 0.5, 0.35},
    {"multiply_narrow_regions", SHAPE_OF(NARROW), 0.42, 0.28},
    {0}};
static const region_kernel portable_kernels[] = {
    {"multiply_middle_portably", SHAPE_WITH(MIDDLE, false), 0.43, 0.36},
    {"multiply_little_portably", SHAPE_WITH(LITTLE, false), 0.33, 0.25},
    {0}};

/* Times are in cycles, and are estimates for an H100. */
enum {
    PEAK_MULTIPLY_ADDS = 128, /* of reals, in a multiprocessor's cycle */
    /* A block waits so long for its first slices and for C, and moves C at this rate. */
    CHAIN_CYCLES = 3000,
    DELIVERED_BYTES_PER_CYCLE = 16,
    /* The second launch costs so much, and so much more for each split that a thread adds. */
    FINISH_CYCLES = 4000,
    FINISH_CYCLES_PER_SPLIT = 60,
    /* A multiprocessor stores sums in the workspace and loads them again at this rate. */
    SPLIT_BYTES_PER_CYCLE = 10,

    /* Splits that fill more waves than this could gain little more. */
    MOST_SPLIT_WAVES = 4,
    MOST_WORKSPACE_BYTES = 64 << 20,
    /* The kernels count the terms of a chain in 32 bits. */
    LONGEST_CHAIN = 1 << 30,
};

typedef struct {
    const region_kernel *kernel;
    int64_t regions_down, regions_across;
    int64_t whole_regions, split_regions;
    int64_t splits, split_terms;
    double cycles;
} region_plan;

static int region_size(region_shape s) { return s.rows * s.columns; }

static int shared_bytes_of(region_shape s) {
    return (int)max(s.stages * STAGE_SIZE(s), SUMS_PITCH(s) * s.columns) * SCALAR_BYTES;
}

/* How many blocks a multiprocessor holds, which may be none. */
static int resident_blocks(const gpu *g, region_shape s) {
    return (int)min(s.blocks, g->most_shared_bytes / shared_bytes_of(s));
}

/* In batch-invariant mode, chains are as long as the CPU's. */
static int chain_terms_of(const visit *v) {
    return is_batch_invariant(v->handle) ? DEPTH : LONGEST_CHAIN;
}

/* The time of a region's multiply-adds, at a multiprocessor's peak. */
static double cycles_at_peak(region_shape s, int64_t terms) {
    return (double)round_up(terms, s.terms) * region_size(s) * PARTS * PARTS / PEAK_MULTIPLY_ADDS;
}

/* The time of so many items with so many terms each. The blocks of a multiprocessor share its
 * arithmetic, but wait at the same time. */
static double cycles_of(const visit *v, const region_kernel *k, int64_t items, int64_t terms) {
    if (items == 0) return 0;
    int resident = resident_blocks(v->gpu, k->shape);
    int64_t blocks = divide_up(items, v->gpu->multiprocessors);
    int64_t alone = blocks % resident == 1 ? 1 : 0;
    double slowness = (double)(blocks - alone) / k->busy_share + (double)alone / k->lone_share;
    double waits =
        (double)divide_up(blocks, resident) * (double)divide_up(terms, chain_terms_of(v));
    int wait = CHAIN_CYCLES + region_size(k->shape) * SCALAR_BYTES / DELIVERED_BYTES_PER_CYCLE;
    return slowness * cycles_at_peak(k->shape, terms) + waits * wait;
}

/* A half of C is folded into a rectangle, as places.cuh shows. */
static region_plan unsplit_plan(const visit *v, const matmul_arguments *m, const region_kernel *k) {
    region_shape s = k->shape;
    region_plan p = {.kernel = k,
                     .regions_down = divide_up(m->left.rows, s.rows),
                     .regions_across = divide_up(m->right.rows, s.columns)};
    if (m->c_shape != GENERAL && p.regions_down > 1) {
        assert(s.rows % s.columns == 0);
        p.regions_across = divide_up(p.regions_down, 2) * (s.rows / s.columns);
        p.regions_down += 1 - p.regions_down % 2;
    }
    p.whole_regions = m->members * p.regions_down * p.regions_across;
    p.cycles = cycles_of(v, k, p.whole_regions, m->terms);
    return p;
}

static int64_t workspace_bytes_of(const region_plan *p) {
    return p->splits * p->split_regions * region_size(p->kernel->shape) * SCALAR_BYTES;
}

/* What a plan pays for having splits. */
static double cycles_to_finish(const gpu *g, const region_plan *p) {
    return FINISH_CYCLES + (double)p->splits * FINISH_CYCLES_PER_SPLIT +
           (double)workspace_bytes_of(p) / g->multiprocessors / SPLIT_BYTES_PER_CYCLE;
}

/* The same plan with its last regions split. One that needs too much workspace takes for ever. */
static region_plan split_plan(const visit *v, region_plan p, int64_t regions, int64_t terms,
                              int64_t split_terms) {
    p.whole_regions -= regions;
    p.split_regions = regions;
    p.split_terms = split_terms;
    p.splits = divide_up(terms, split_terms);
    /* The first test keeps the second from overflowing. */
    bool fits = p.splits <= MOST_WORKSPACE_BYTES && workspace_bytes_of(&p) <= MOST_WORKSPACE_BYTES;
    p.cycles = !fits ? INFINITY
                     : cycles_of(v, p.kernel, p.whole_regions, terms) +
                           cycles_of(v, p.kernel, p.splits * regions, split_terms) +
                           cycles_to_finish(v->gpu, &p);
    return p;
}

static region_plan faster_of(region_plan a, region_plan b) { return b.cycles < a.cycles ? b : a; }

/* Returns the best of `best` and the plans with this kernel. The search must be brief beside a
 * launch, so it ends once even a perfectly balanced plan could not win. */
static region_plan improved_by(const visit *v, const matmul_arguments *m, const region_kernel *k,
                               region_plan best) {
    const gpu *g = v->gpu;
    int64_t resident = resident_blocks(g, k->shape);
    if (resident == 0) return best;
    region_plan unsplit = unsplit_plan(v, m, k);
    best = faster_of(best, unsplit);

    int64_t last_wave = unsplit.whole_regions % (resident * g->multiprocessors);
    double if_balanced = CHAIN_CYCLES + (double)unsplit.whole_regions / g->multiprocessors *
                                            cycles_at_peak(k->shape, m->terms) / k->busy_share;
    /* A batch is never split, so it needs no workspace. */
    if (m->in_batch || last_wave == 0 || if_balanced + FINISH_CYCLES >= best.cycles) return best;
    if (is_batch_invariant(v->handle))
        return faster_of(best, split_plan(v, unsplit, last_wave, m->terms, DEPTH));

    for (int64_t blocks = 1; blocks <= MOST_SPLIT_WAVES * resident; blocks++) {
        int64_t splits = blocks * g->multiprocessors / last_wave;
        if (splits < 2) continue;
        int64_t terms = min(round_up(divide_up(m->terms, splits), k->shape.terms), LONGEST_CHAIN);
        region_plan split = split_plan(v, unsplit, last_wave, m->terms, terms);
        best = faster_of(best, split);
        if (split.cycles == INFINITY || terms == k->shape.terms) break;
        if (if_balanced + cycles_to_finish(g, &split) >= best.cycles) break;
    }
    return best;
}

static region_plan best_plan(const visit *v, const matmul_arguments *m) {
    bool is_portable = HAS_PORTABLE_KERNELS && is_batch_invariant(v->handle);
    const region_kernel *first = is_portable ? portable_kernels : usual_kernels;
    region_plan best = {.kernel = first, .cycles = INFINITY};
    for (const region_kernel *k = first; k->name; k++) best = improved_by(v, m, k, best);
    assert(best.cycles < INFINITY);
    return best;
}

static region_arguments arguments_of(const visit *v, const matmul_arguments *m, region_plan p) {
    return (region_arguments){.product = *m,
                              .region_rows = p.kernel->shape.rows,
                              .region_columns = p.kernel->shape.columns,
                              .regions_down = p.regions_down,
                              .regions_across = p.regions_across,
                              .whole_regions = p.whole_regions,
                              .split_regions = p.split_regions,
                              .splits = p.splits,
                              .split_terms = p.split_terms,
                              .chain_terms = chain_terms_of(v),
                              .splits_enter_in_turn = is_batch_invariant(v->handle)};
}

static void queue_finish(visit *v, region_arguments *a) {
    int region_items = a->region_rows * a->region_columns / (THREADS * PACK);
    assert(region_items * THREADS * PACK == a->region_rows * a->region_columns);
    LAUNCH(v, "finish_matmul", a->split_regions * region_items, a);
}

void queue_regions(visit *v, const matmul_arguments *m) {
    region_plan p = best_plan(v, m);
    region_shape s = p.kernel->shape;
    region_arguments a = arguments_of(v, m, p);
    if (p.split_regions > 0) a.workspace = tsri_workspace(v, workspace_bytes_of(&p));
    launch_shape launch = {
        .name = p.kernel->name, .threads = s.threads, .shared_bytes = shared_bytes_of(s)};
    LAUNCH_SHAPED(v, launch, p.whole_regions + p.splits * p.split_regions, &a);
    if (p.whole_regions > 0) v->has_written = true;
    if (p.split_regions > 0) queue_finish(v, &a);
}

/* Every region counts as split, into no splits at all. */
void queue_scaling(visit *v, const matmul_arguments *m) {
    static const region_kernel little = {NULL, SHAPE_OF(LITTLE), 1, 1};
    region_arguments a = arguments_of(v, m, unsplit_plan(v, m, &little));
    a.product.alpha = (multiplier){.value = 0};
    SWAP(a.whole_regions, a.split_regions);
    queue_finish(v, &a);
}
