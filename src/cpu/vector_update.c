/* Level 1: routines that write vectors. */
#include "cpu/vector.h"

INLINE uint64_t distance_between(const scalar *a, const scalar *b) {
    return a > b ? (uintptr_t)a - (uintptr_t)b : (uintptr_t)b - (uintptr_t)a;
}

INLINE int form_of(const vector_update *u) {
    if (u->y.inc != 1 || (u->x.inc != 1 && u->kind != FILL)) return STRIDED;
    if (distance_between(u->x.first, u->y.first) >= (uint64_t)u->n * SCALAR_BYTES)
        return CONTIGUOUS;
    bool reads_its_own = u->kind >= SWAP ? u->x.first != u->y.first : u->x.first < u->y.first;
    return reads_its_own && u->kind != FILL ? STRIDED : CONTIGUOUS;
}

INLINE uintptr_t lowest_byte(out_vector v, int64_t n) {
    return (uintptr_t)(v.inc < 0 ? v.first + (n - 1) * v.inc : v.first);
}

INLINE uintptr_t end_byte(out_vector v, int64_t n) {
    return (uintptr_t)(v.inc > 0 ? v.first + (n - 1) * v.inc : v.first) + SCALAR_BYTES;
}

/* Whether the elements may be taken in any order. Two rows of one matrix may. */
static bool is_order_free(const vector_update *u) {
    if (u->y.inc == 0 || (u->x.inc == 0 && u->kind >= SWAP)) return false;
    if (end_byte(u->x, u->n) <= lowest_byte(u->y, u->n) ||
        end_byte(u->y, u->n) <= lowest_byte(u->x, u->n))
        return true;
    if (u->x.inc != u->y.inc) return false;
    uint64_t period = (uint64_t)max(u->y.inc, -u->y.inc) * SCALAR_BYTES;
    uint64_t offset = distance_between(u->x.first, u->y.first) % period;
    return u->x.first == u->y.first || (offset >= SCALAR_BYTES && offset <= period - SCALAR_BYTES);
}

INLINE void run_kernel(const vector_update *u) {
    active_vector_kernels()->update[form_of(u)][u->kind](u);
}

INLINE vector_update part_of(vector_update u, range elements) {
    u.n = length_of(elements);
    if (u.x.inc) u.x.first += elements.begin * u.x.inc;
    u.y.first += elements.begin * u.y.inc;
    return u;
}

static void update_task(const void *context, int task) {
    const vector_update *whole = context;
    vector_update part = part_of(*whole, elements_of_task(whole->n, task));
    run_kernel(&part);
}

static __attribute__((noinline)) void update_in_any_way(tsr_handle h, const vector_update *given) {
    static const int passes[UPDATE_KINDS] = {
        [FILL] = 1,  [COPY] = 2, [SCALE] = 2,  [SCALE_BY_REAL] = 2, [AXPY] = 3,
        [AXPBY] = 3, [SWAP] = 4, [ROTATE] = 4, [TRANSFORM] = 4};
    vector_update u = *given;
    bool order_free = is_order_free(&u);
    if (order_free && u.y.inc == -1) { /* turned round, it may be contiguous */
        u = part_of(u, (range){u.n - 1, 2 * u.n - 1});
        u.x.inc = -u.x.inc;
        u.y.inc = 1;
    }
    if (order_free && u.n > SHORTEST_TASK)
        run_over_vectors(h, update_task, &u, u.n, passes[u.kind], form_of(&u));
    else
        run_kernel(&u);
}

tsr_status cpu_update_vectors(tsr_handle h, const vector_update *u) {
    if (u->n > LONGEST_UNCUT || (u->y.inc == -1 && u->n > 2 * LINE))
        update_in_any_way(h, u);
    else
        run_kernel(u);
    return TSR_SUCCESS;
}
