/* Making one narrow block, however its reflectors lie, and sharing its work among threads. */
#include "lapack/qr/narrow_block.h"

void pack_block(const reflectors *r, narrow_block *b) {
    b->order = r->order;
    b->count = (int)r->count;
    if (!r->v.transposed && !r->v.conjugated) {
        active_qr_kernels()->pack_narrow(r->v.base, r->v.step, b);
        return;
    }
    int64_t first_with_zeros = b->count < NARROW ? 0 : tiles_in(b) - 1;
    memset(b->tiles + first_with_zeros * TILE, 0,
           (tiles_in(b) - first_with_zeros) * TILE * sizeof(scalar));
    matrix plain = r->v;
    plain.conjugated = false;
    active_matmul_kernels()->pack(
        &plain, whole(b->order), whole(b->count),
        &(strips){b->tiles, .height = LINE, .strip_step = TILE, .step = LINE});
    int64_t scalars = tiles_in(b) * TILE;
    b->largest = active_qr_kernels()->largest_part(&(dense){b->tiles, scalars, 1, scalars});
    /* The kernel could conjugate, but would then leave zeros whose signs follow its vectors. */
    if (IS_COMPLEX && r->v.conjugated)
        for (int64_t i = 0; i < scalars; i++) b->tiles[i] = conjugate_if(true, b->tiles[i]);
}

INLINE void unpack(const narrow_block *b, oriented to) {
    if (!to.transposed) {
        active_qr_kernels()->unpack_narrow(b, to.base, to.ld);
        return;
    }
    for (int64_t i = 0; i < b->order; i += LINE)
        active_matmul_kernels()->transpose(min(b->order - i, LINE), b->count,
                                           b->tiles + place_of_row(i), LINE, entry_of(to, i, 0),
                                           to.ld);
}

static void complete(const reflectors *r, bool adjoint, narrow_block *b) {
    scalar tau[NARROW];
    gather_taus(r, adjoint, tau);
    active_qr_kernels()->complete_narrow(b, tau, adjoint);
}

void prepare_block(const reflectors *all, range own, bool adjoint, narrow_block *b) {
    reflectors r = some_reflectors(all, own);
    pack_block(&r, b);
    complete(&r, adjoint, b);
}

void factor_block(const oriented *a, range own, scalar *tau, bool is_applied, narrow_block *b) {
    oriented leaf = columns_below(*a, own.begin, own);
    reflectors r = reflectors_in(leaf, tau + own.begin);
    pack_block(&r, b);
    active_qr_kernels()->factor_narrow(b, tau + own.begin);
    unpack(b, leaf);
    if (is_applied) complete(&r, true, b);
}

typedef struct {
    const narrow_block *block;
    oriented c;
    int tasks;
} shared_block;

static void apply_task(UNUSED execution *e, const void *shared, int task) {
    const shared_block *s = shared;
    apply_block(s->block, s->c, 0,
                even_part(s->c.columns, s->c.transposed ? LINE : 1, s->tasks, task));
}

/* The block must reach every thread before any can start, which a short job does not repay. Parts
 * of a transposed C share cache lines too. */
void apply_block_on_team(execution *e, const narrow_block *b, oriented c) {
    enum { SHORTEST_TASK_NS = 5000, SHORTEST_ACROSS_NS = 50000 };
    int64_t shortest = c.transposed ? SHORTEST_ACROSS_NS : SHORTEST_TASK_NS;
    int64_t nanoseconds = time_to_reflect(b->order, NARROW, c.columns);
    shared_block s = {
        b, c, .tasks = (int)clamp(nanoseconds / shortest, 1, tsri_threads_worth(e, nanoseconds))};
    tsri_run(e,
             &(job){.run = apply_task, .shared = &s, .tasks = s.tasks, .nanoseconds = nanoseconds});
}
