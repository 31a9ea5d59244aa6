/* The shape of the crews that take a matrix in a product or a rank update. They are drawn in
 * kernels/matvec/general.cuh. A move takes a crew on by as many terms as it loads at once. */
#include "cuda/matvec/matvec.h"

KERNELS_OF(patches) = {"multiply_general", "multiply_transposed", "multiply_strips",
                       "update_patches", NULL};

enum {
    /* A crew that goes along the rows reads this much of each column, for the memory's sake. */
    LONG_RUN_BYTES = 256,
    /* A matrix of up to this size is read in about the time of a second launch or two. To save that
     * launch, its crews read as little as a sector of each column. */
    SMALL_MATRIX_BYTES = 20 << 20,
    /* A symmetric matrix with up to this much for each multiprocessor is read from the L2 cache
     * again in less time than a second launch takes. */
    STRIP_BYTES_PER_MULTIPROCESSOR = 80 << 10,
    /* But a strip takes a block some microseconds however short it is, so they must be few. */
    STRIPS_PER_MULTIPROCESSOR = 4,
    /* A thread takes about as many instructions to find its work as to make three moves. So where
     * there are outputs to spare, it is to make this many. */
    WORTHWHILE_MOVES = 4,
};

/* Splits cost a second launch, so they must save a crew some moves. Short ones will do to fill one
 * wave of blocks. Long ones make several waves, so that a last one that is half empty costs little.
 */
enum { MOVES_WORTH_SPLITTING = 8, SHORT_SPLIT_MOVES = 2, LONG_SPLIT_MOVES = 16, WAVES = 4 };

/* ---- General products ---- */

static int crew_outputs(const matvec_arguments *m) {
    return m->a.transposed ? DOTTED_OUTPUTS << m->across_log2 : 1 << m->down_log2;
}

static int crew_terms(const matvec_arguments *m) {
    return m->a.transposed ? DOTTED_TERMS << m->down_log2 : ADDED_TERMS << m->across_log2;
}

/* In a band, each of a crew's outputs starts a term later. */
static int64_t terms_of_crew(const matvec_arguments *m) {
    return min(m->terms + crew_outputs(m), m->inputs);
}

static int64_t crews_of(const matvec_arguments *m) {
    return m->members * divide_up(m->outputs, crew_outputs(m));
}

static int64_t blocks_for(const matvec_arguments *m, int64_t crews) {
    return divide_up(crews, THREADS >> (m->down_log2 + m->across_log2));
}

/* In both of these, a crew starts with as many outputs as it can have. It is no larger than the
 * matrix needs, and threads that one way lacks work for go the other. */

static void shape_adding_crews(matvec_arguments *m, int64_t wave) {
    bool has_row_for_each_thread = m->members * m->outputs >= wave * THREADS;
    if (has_row_for_each_thread && m->m < THREADS) {
        /* In such a batch, short crews leave few threads idle at the end of a member. */
        m->down_log2 = threads_log2_for(min(m->m, SECTOR), 1);
        m->across_log2 = 0;
        return;
    }
    int across = threads_log2_for(min(m->terms, m->n), ADDED_TERMS);
    m->down_log2 = threads_log2_for(m->m, 1);
    m->across_log2 = (int)min(across, THREADS_LOG2 - m->down_log2);
}

/* This crew is at least DOTTED_OUTPUTS tall, since a thread stores only one output. */
static void shape_dotting_crews(matvec_arguments *m, int64_t wave) {
    int moves = m->members * m->outputs >= wave * THREADS ? WORTHWHILE_MOVES : 1;
    int down = threads_log2_for(min(m->terms, m->m), moves * DOTTED_TERMS);
    int across = threads_log2_for(m->n, DOTTED_OUTPUTS);
    int tallest = (int)max(THREADS_LOG2 - across, threads_log2_for(WARP, 1));
    m->down_log2 = (int)max(min(down, tallest), threads_log2_for(DOTTED_OUTPUTS, 1));
    m->across_log2 = (int)min(across, THREADS_LOG2 - m->down_log2);
}

/* Whether a crew could have half the outputs and twice the terms. */
static bool can_turn_to_terms(const matvec_arguments *m) {
    if (crew_terms(m) >= terms_of_crew(m)) return false;
    if (m->a.transposed) return m->across_log2 > 0;
    bool is_small = m->outputs * min(m->terms, m->inputs) <= SMALL_MATRIX_BYTES / SCALAR_BYTES;
    return SCALAR_BYTES << m->down_log2 > (is_small ? SECTOR_BYTES : LONG_RUN_BYTES);
}

/* Crews are to fill most of a wave. Going down the columns they lose nothing by having fewer, so
 * long ones are to make several waves. */
static bool wants_more_crews(const matvec_arguments *m, int64_t wave) {
    bool is_long = m->a.transposed && terms_of_crew(m) / crew_terms(m) >= 2 * WORTHWHILE_MOVES;
    return blocks_for(m, crews_of(m)) < (is_long ? WAVES * wave : wave * 3 / 4);
}

/* With few outputs, this makes more crews without the second launch that splits would cost. */
static void turn_threads_to_terms(matvec_arguments *m, int64_t wave) {
    int more_down = m->a.transposed ? 1 : -1;
    while (wants_more_crews(m, wave) && can_turn_to_terms(m)) {
        m->down_log2 += more_down;
        m->across_log2 -= more_down;
    }
}

static int64_t splits_wanted(int64_t blocks, int64_t moves, int64_t wave) {
    if (moves < MOVES_WORTH_SPLITTING) return 1;
    int64_t short_splits = min(wave / blocks, moves / SHORT_SPLIT_MOVES);
    int64_t long_splits = min(WAVES * wave / blocks, moves / LONG_SPLIT_MOVES);
    return max(max(short_splits, long_splits), 1);
}

void queue_patches(visit *v, matvec_arguments *m, bool reads_a) {
    assert(m->a.structure == GENERAL && !m->a.curve);
    int64_t wave = (m->a.transposed ? DOTTING_BLOCKS : ADDING_BLOCKS) * v->gpu->multiprocessors;
    if (m->a.transposed)
        shape_dotting_crews(m, wave);
    else
        shape_adding_crews(m, wave);
    turn_threads_to_terms(m, wave);
    assert(m->down_log2 >= 0 && m->across_log2 >= 0);
    assert(m->down_log2 + m->across_log2 <= THREADS_LOG2);
    m->output_ranges = divide_up(m->outputs, crew_outputs(m));

    int64_t terms = terms_of_crew(m);
    int64_t moves = terms / crew_terms(m);
    int64_t wanted = reads_a ? splits_wanted(blocks_for(m, crews_of(m)), moves, wave) : 1;
    m->split_terms = round_up(divide_up(terms, wanted), crew_terms(m));
    m->splits = divide_up(terms, m->split_terms);
    m->member_items = m->output_ranges * m->splits;

    take_workspace(v, m->splits > 1 ? m->splits * m->outputs : 0, m);
    const char *kernel = m->a.transposed ? "multiply_transposed" : "multiply_general";
    LAUNCH(v, kernel, blocks_for(m, crews_of(m) * m->splits), m);
    if (m->splits > 1) queue_finish(v, m, m->splits);
}

/* ---- Small symmetric matrices ---- */

bool goes_by_strips(const matvec_arguments *m, int multiprocessors) {
    int64_t stored = m->n * m->terms - m->reach * m->terms / 2;
    int64_t blocks = m->members * divide_up(m->n, STRIP_ROWS);
    return has_mirror(&m->a) && blocks <= STRIPS_PER_MULTIPROCESSOR * multiprocessors &&
           m->members * stored <= STRIP_BYTES_PER_MULTIPROCESSOR / SCALAR_BYTES * multiprocessors;
}

void queue_strips(visit *v, matvec_arguments *m) {
    m->across_log2 = THREADS_LOG2 - threads_log2_for(STRIP_ROWS, 1);
    launch_members(v, "multiply_strips", divide_up(m->n, STRIP_ROWS), m);
}

/* ---- Rank updates ---- */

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

    /* A crew is a whole block. It is a warp tall, unless A is too short or too narrow for that. */
    int down = threads_log2_for(m.m, PATCH_ROWS);
    int across = threads_log2_for(m.n, PATCH_COLUMNS);
    m.down_log2 = (int)min(down, THREADS_LOG2 - min(across, threads_log2_for(WARPS, 1)));
    m.across_log2 = THREADS_LOG2 - m.down_log2;
    m.output_ranges = divide_up(m.m, PATCH_ROWS << m.down_log2);
    int64_t column_ranges = divide_up(m.n, PATCH_COLUMNS << m.across_log2);
    LAUNCH(&v, "update_patches", m.output_ranges * column_ranges, &m);
    return tsri_leave(&v);
}
