/* The shape of the teams that take a matrix by patches, in a product or a rank update. */
#include "cuda/matvec.h"

/* Threads are counted by their logarithms here. */
enum {
    WHOLE_BLOCK = 8,
    USUAL_ACROSS = 3, /* which leaves a warp to go down */
    FEWEST_DOWN = 4,  /* for runs of 256 bytes */
    FEWEST_STEPS = 4, /* that are worth a split */
};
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
    return divide_up(m->outputs, m->transposed ? team_columns(m) : team_rows(m));
}

/* With few outputs, threads turn from those to the terms; splits cost a second launch. */
void cut_product(matvec_arguments *m, int multiprocessors, bool may_split) {
    int64_t wave = (int64_t)PATCH_BLOCKS * multiprocessors;
    shape_teams(m);
    int turn = m->transposed ? 1 : -1;
    while (m->members * places_for(m) < wave &&
           (m->transposed ? m->across > 0 && team_rows(m) < m->m
                          : m->down > FEWEST_DOWN && team_columns(m) < m->n)) {
        m->down += turn;
        m->across -= turn;
    }
    m->places = places_for(m);
    int step = m->transposed ? team_rows(m) : team_columns(m);
    /* A team's terms start at a multiple of PACK. */
    int64_t terms =
        min(m->terms + (m->transposed ? team_columns(m) : team_rows(m)) + PACK, m->inputs);
    int64_t wanted = min(wave / (m->members * m->places), terms / (FEWEST_STEPS * step));
    m->split_terms = round_up(divide_up(terms, may_split ? max(wanted, 1) : 1), step);
    m->splits = divide_up(terms, m->split_terms);
}

void launch_patches(visit *v, matvec_arguments *m) {
    m->member_items = m->places * m->splits;
    m->items = divide_up(m->members * m->member_items, THREADS >> (m->down + m->across));
    tsri_launch(v, MODULE, MULTIPLY_PATCHES, m->items, m);
}

tsr_status cuda_update_rank(tsr_handle h, const rank_update *p) {
    matvec_arguments m = arguments_of(&p->a, p->m, p->n);
    bool real_alpha = m.shape == HERMITIAN && !p->adds_mirror;
    m.alpha = real_alpha ? real_multiplier_of(h, p->alpha) : multiplier_of(h, p->alpha);
    m.x = (const number *)p->x.first;
    m.y = (const number *)p->y.first;
    m.incx = p->x.inc;
    m.incy = p->y.inc;
    m.x_conjugated = p->x_conjugated;
    m.y_conjugated = p->y_conjugated;
    m.adds_mirror = p->adds_mirror;
    if (!(check_multiplier(p->routine, "alpha", m.alpha) && check_aligned(p->routine, "x", m.x) &&
          check_aligned(p->routine, "y", m.y) && check_aligned(p->routine, "a", m.a)))
        return TSR_INVALID_ARGUMENT;

    shape_teams(&m);
    m.across = WHOLE_BLOCK - m.down;
    m.places = places_for(&m);
    m.items = m.places * divide_up(m.n, team_columns(&m));
    visit v;
    tsri_begin_product(&v, h->gpu, p->routine, 0);
    tsri_launch(&v, MODULE, UPDATE_PATCHES, m.items, &m);
    return tsri_end_product(&v);
}
