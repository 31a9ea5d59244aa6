/* The shape of the teams that take a matrix by patches, in a product or a rank update. */
#include "cuda/matvec.h"

/* Threads are counted by their logarithms here. */
enum {
    WHOLE_BLOCK = 8,
    USUAL_ACROSS = 3, /* which leaves a warp to go down */
    FEWEST_DOWN = 4,  /* for runs of 256 bytes */
};
/* Splits of a few steps fill one wave of blocks. Long ones make several waves, so that a last one
 * that is nearly empty matters little. */
enum { FEWEST_STEPS = 4, LONG_STEPS = 32, WAVES = 4 };
_Static_assert(1 << WHOLE_BLOCK == THREADS, "a team is at most a block");

static int threads_for(int64_t length, int each) {
    int threads = 0;
    while (threads < WHOLE_BLOCK && (each << threads) < length) threads++;
    return threads;
}

static void shape_teams(matvec_arguments *m) {
    int across = threads_for(m->n, PATCH_COLUMNS);
    m->down = (int)min(threads_for(m->m, PACK), WHOLE_BLOCK - min(across, USUAL_ACROSS));
    m->across = (int)min(across, WHOLE_BLOCK - m->down);
}

static int team_rows(const matvec_arguments *m) { return PACK << m->down; }
static int team_columns(const matvec_arguments *m) { return PATCH_COLUMNS << m->across; }

static int64_t places_for(const matvec_arguments *m) {
    return divide_up(m->outputs, m->a.transposed ? team_columns(m) : team_rows(m));
}

/* With few outputs, threads turn from those to the terms; splits cost a second launch. */
void by_patches(visit *v, matvec_arguments *m, bool may_split) {
    int64_t wave = (int64_t)PATCH_BLOCKS * v->gpu->multiprocessors;
    shape_teams(m);
    int turn = m->a.transposed ? 1 : -1;
    while (m->members * places_for(m) < wave &&
           (m->a.transposed ? m->across > 0 && team_rows(m) < m->m
                            : m->down > FEWEST_DOWN && team_columns(m) < m->n)) {
        m->down += turn;
        m->across -= turn;
    }
    m->places = places_for(m);
    int step = m->a.transposed ? team_rows(m) : team_columns(m);
    /* A team's terms start at a multiple of PACK. */
    int64_t terms =
        min(m->terms + (m->a.transposed ? team_columns(m) : team_rows(m)) + PACK, m->inputs);
    int64_t teams = m->members * m->places;
    int64_t wanted = max(min(wave / teams, terms / (FEWEST_STEPS * step)),
                         min(divide_up(WAVES * wave, teams), terms / (LONG_STEPS * step)));
    m->split_terms = round_up(divide_up(terms, may_split ? max(wanted, 1) : 1), step);
    m->splits = divide_up(terms, m->split_terms);
    m->member_items = m->places * m->splits;
    take_workspace(v, m->splits > 1 ? m->splits * m->outputs : 0, m);
    LAUNCH(v, "multiply_patches", divide_up(teams * m->splits, THREADS >> (m->down + m->across)),
           m);
    if (m->splits > 1) launch_members(v, "finish_matvec", divide_up(m->outputs, WARP), m);
}

tsr_status cuda_update_rank(execution *e, const rank_update *p) {
    visit v = typed_visit(e->handle, p->routine);
    matvec_arguments m = arguments_of(&p->a, p->m, p->n);
    m.alpha = multiplier_of(&v, "alpha", p->alpha, m.a.structure == HERMITIAN && !p->adds_mirror);
    m.x = numbers_at(&v, "x", p->x.first);
    m.y = numbers_at(&v, "y", p->y.first);
    numbers_at(&v, "a", p->a.base);
    m.incx = p->x.inc;
    m.incy = p->y.inc;
    m.x_conjugated = p->x_conjugated;
    m.y_conjugated = p->y_conjugated;
    m.adds_mirror = p->adds_mirror;
    shape_teams(&m);
    m.across = WHOLE_BLOCK - m.down;
    m.places = places_for(&m);
    LAUNCH(&v, "update_patches", m.places * divide_up(m.n, team_columns(&m)), &m);
    return tsri_leave(&v);
}
