/* The shape of the crews that take a matrix by patches, in a product or a rank update. They are
 * drawn in kernels/matvec/general.cuh. A move takes a crew on by its own length along the terms. */
#include "cuda/matvec/matvec.h"

KERNELS_OF(patches) = {"multiply_patches", "update_patches", NULL};

enum {
    /* In a large matrix a crew is a block, 8 threads across. That leaves a warp to go down. */
    USUAL_ACROSS_LOG2 = 3,
    /* With 16 threads down, a crew still reads 256 contiguous bytes of each column. */
    FEWEST_DOWN_LOG2 = 4,
};

/* A split costs a second launch, so it must be worth some moves. To fill one wave of blocks, a few
 * will do. Long splits make several waves, so that a last one that is half empty costs little. */
enum { FEWEST_MOVES = 4, LONG_SPLIT_MOVES = 32, WAVES = 4 };

/* Of the threads that cover a length with so much each, up to a whole block. */
static int threads_log2_for(int64_t length, int each) {
    int log2 = 0;
    while (log2 < THREADS_LOG2 && (each << log2) < length) log2++;
    return log2;
}

/* A crew is no larger than the matrix needs. Threads that one way lacks work for go the other. */
static void shape_crews(matvec_arguments *m) {
    int down = threads_log2_for(m->m, PACK);
    int across = threads_log2_for(m->n, PATCH_COLUMNS);
    m->down_log2 = (int)min(down, THREADS_LOG2 - min(across, USUAL_ACROSS_LOG2));
    m->across_log2 = (int)min(across, THREADS_LOG2 - m->down_log2);
}

static int crew_rows(const matvec_arguments *m) { return PACK << m->down_log2; }
static int crew_columns(const matvec_arguments *m) { return PATCH_COLUMNS << m->across_log2; }

static int crew_outputs(const matvec_arguments *m) {
    return m->a.transposed ? crew_columns(m) : crew_rows(m);
}

static int crew_terms(const matvec_arguments *m) {
    return m->a.transposed ? crew_rows(m) : crew_columns(m);
}

static int64_t output_ranges_of(const matvec_arguments *m) {
    return divide_up(m->outputs, crew_outputs(m));
}

/* Whether a crew could have half the outputs and twice the terms. */
static bool can_turn_to_terms(const matvec_arguments *m) {
    if (crew_terms(m) >= m->inputs) return false;
    return m->a.transposed ? m->across_log2 > 0 : m->down_log2 > FEWEST_DOWN_LOG2;
}

/* With few outputs, this makes more crews without the second launch that splits would cost. */
static void turn_threads_to_terms(matvec_arguments *m, int64_t wave) {
    int more_down = m->a.transposed ? 1 : -1;
    while (m->members * output_ranges_of(m) < wave && can_turn_to_terms(m)) {
        m->down_log2 += more_down;
        m->across_log2 -= more_down;
    }
}

static int64_t splits_wanted(int64_t crews, int64_t moves, int64_t wave) {
    int64_t short_splits = min(wave / crews, moves / FEWEST_MOVES);
    int64_t long_splits = min(divide_up(WAVES * wave, crews), moves / LONG_SPLIT_MOVES);
    return max(max(short_splits, long_splits), 1);
}

void queue_patches(visit *v, matvec_arguments *m, bool may_split) {
    assert(m->a.structure == GENERAL);
    int64_t wave = (int64_t)PATCH_BLOCKS * v->gpu->multiprocessors;
    shape_crews(m);
    turn_threads_to_terms(m, wave);
    int crew_threads_log2 = m->down_log2 + m->across_log2;
    assert(m->down_log2 >= 0 && m->across_log2 >= 0 && crew_threads_log2 <= THREADS_LOG2);
    m->output_ranges = output_ranges_of(m);

    /* In a band, each of a crew's outputs starts a term later, and the crew starts on a pack. */
    int64_t terms = min(m->terms + crew_outputs(m) + PACK, m->inputs);
    int64_t crews = m->members * m->output_ranges;
    int64_t wanted = may_split ? splits_wanted(crews, terms / crew_terms(m), wave) : 1;
    m->split_terms = round_up(divide_up(terms, wanted), crew_terms(m));
    m->splits = divide_up(terms, m->split_terms);
    m->member_items = m->output_ranges * m->splits;

    take_workspace(v, m->splits > 1 ? m->splits * m->outputs : 0, m);
    int crews_per_block = THREADS >> crew_threads_log2;
    LAUNCH(v, "multiply_patches", divide_up(crews * m->splits, crews_per_block), m);
    if (m->splits > 1) launch_members(v, "finish_matvec", divide_up(m->outputs, WARP), m);
}

tsr_status cuda_update_rank(execution *e, const rank_update *p) {
    assert(!p->a.transposed);
    visit v = typed_visit(e->handle, p->routine);
    matvec_arguments m = arguments_of(&p->a, p->m, p->n);
    bool alpha_is_real = m.a.structure == HERMITIAN && !p->adds_mirror;
    m.alpha = multiplier_of(&v, "alpha", p->alpha, alpha_is_real);
    m.x = numbers_at(&v, "x", p->x.first);
    m.y = numbers_at(&v, "y", p->y.first);
    check_matrix(&v, "a", &p->a);
    m.incx = p->x.inc;
    m.incy = p->y.inc;
    m.x_conjugated = p->x_conjugated;
    m.y_conjugated = p->y_conjugated;
    m.adds_mirror = p->adds_mirror;

    shape_crews(&m);
    m.across_log2 = THREADS_LOG2 - m.down_log2; /* here a crew is always a whole block */
    m.output_ranges = output_ranges_of(&m);
    LAUNCH(&v, "update_patches", m.output_ranges * divide_up(m.n, crew_columns(&m)), &m);
    return tsri_leave(&v);
}
