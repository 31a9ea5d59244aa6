/* Batches of factorisations on the GPU: where a member is worked on, and by how many threads.
 * Both follow from its sizes alone, so its bits do not depend on the rest of the batch. */
#include "cuda/typed.h"

#include "cuda/factor/arguments.h"

/* Both are in the order of factor_method. */
KERNELS_OF(factors) = {"getrf_staged", "getrs_staged", "getri_staged", "potrf_staged",
                       "potrs_staged", "geqrf_staged", "gels_staged",  NULL};
KERNELS_OF(large_factors) = {"getrf_large", "getrs_large", "getri_large", "potrf_large",
                             "potrs_large", "geqrf_large", "gels_large",  NULL};

enum {
    /* Small crews leave fewer lanes idle, but need more shared memory for a block's members. With
     * this much, three blocks fit on a multiprocessor of an H100, and one on any GPU. */
    USUAL_SHARED_BYTES = 72 << 10,
    /* A crew has at least a thread for each row, up to so many. Its accesses to global memory then
     * fill sectors of 32 bytes, and some thousands of members give every multiprocessor work. */
    LEAST_CREW = 8,
};

static bool has_reflectors(const factor_problem *p) {
    return p->method == GEQRF || p->method == GELS;
}

/* With an odd pitch, lanes that go along a row meet no bank twice, just as down a column. Crews
 * that share a warp lie an odd multiple of their size apart, for the same reason. */
static room_layout room_for(const factor_problem *p, int crew) {
    int steps = (int)min(p->m, p->n);
    room_layout room = {.pitch_a = (int)p->m | 1, .pitch_b = (int)max(p->m, p->n) | 1};
    room.b_start = room.pitch_a * (int)p->n;
    room.notes_start = room.b_start + room.pitch_b * (int)p->sides;
    int64_t notes =
        has_reflectors(p) ? steps : divide_up(steps, SCALAR_BYTES / (int)sizeof(int32_t));
    room.size = room.notes_start + (int)notes;
    if (crew < WARP) room.size = (int)(divide_up(room.size, crew) | 1) * crew;
    return room;
}

static int64_t shared_bytes_of(const factor_arguments *f) {
    return (int64_t)(THREADS >> f->crew_log2) * f->room.size * (int64_t)SCALAR_BYTES;
}

/* Chooses the crew and lays out its room, unless a member does not fit in shared memory. */
static bool choose_room(const gpu *device, const factor_problem *p, factor_arguments *f) {
    int64_t rows = max(p->m, p->n);
    int64_t most_numbers = device->most_shared_bytes / SCALAR_BYTES;
    /* This keeps the layout's arithmetic from overflowing. */
    if (max(rows, p->sides) > most_numbers || p->m * p->n + rows * p->sides > most_numbers)
        return false;
    for (f->crew_log2 = 0; f->crew_log2 < THREADS_LOG2; f->crew_log2++) {
        int crew = 1 << f->crew_log2;
        f->room = room_for(p, crew);
        if (crew >= min(rows, LEAST_CREW) && shared_bytes_of(f) <= USUAL_SHARED_BYTES) return true;
    }
    f->room = room_for(p, THREADS);
    return f->room.size <= most_numbers;
}

/* A block works on each member where it lies. gels has no tau of the caller's. */
static void queue_large(visit *v, const factor_problem *p, factor_arguments *f) {
    f->crew_log2 = THREADS_LOG2;
    if (p->method == GELS) {
        f->tau.stride = min(p->m, p->n);
        f->tau.base = tsri_workspace(v, f->count * f->tau.stride * sizeof(number));
    }
    LAUNCH(v, TYPED(kernels_of_large_factors)[p->method], f->count, f);
}

static void queue_staged(visit *v, const factor_problem *p, factor_arguments *f) {
    launch_shape shape = {.name = TYPED(kernels_of_factors)[p->method],
                          .threads = THREADS,
                          .shared_bytes = (int)shared_bytes_of(f)};
    assert(shape.shared_bytes <= v->gpu->most_shared_bytes);
    LAUNCH_SHAPED(v, shape, divide_up(f->count, THREADS >> f->crew_log2), f);
}

tsr_status cuda_factor_batch(execution *e, const factor_problem *p, const factor_members *members) {
    assert(members->count > 0 && !members->pivots.list);
    visit v = typed_visit(e->handle, p->routine);
    factor_arguments f = {.count = members->count,
                          .m = p->m,
                          .n = p->n,
                          .sides = p->sides,
                          .lda = p->lda,
                          .ldb = p->ldb,
                          .stride_pivots = members->pivots.stride / (int64_t)sizeof(int32_t),
                          .lower = p->lower,
                          .transposed = p->transposed,
                          .conjugated = p->conjugated};
    f.a = location_of(&v, "a", p->a, members->a);
    f.pivots = aligned_to(sizeof(int32_t), &v, "ipiv", p->pivots);
    f.b = location_of(&v, p->method == GETRI ? "c" : "b", p->b, members->b);
    f.tau = location_of(&v, "tau", p->tau, members->tau);
    f.info = aligned_to(sizeof(int32_t), &v, "info", p->info);
    if (choose_room(v.gpu, p, &f))
        queue_staged(&v, p, &f);
    else
        queue_large(&v, p, &f);
    return tsri_leave(&v);
}
