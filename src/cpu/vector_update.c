/* Level 1: routines that write vectors. */
#include "cpu/vector_short.h"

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

static void update_elements(const vector_update *u, range elements) {
    out_vector x = {u->x.inc ? u->x.first + elements.begin * u->x.inc : u->x.first, u->x.inc};
    out_vector y = {u->y.first + elements.begin * u->y.inc, u->y.inc};
    run_update_kernel(active_vector_kernels()->update[form_of(u)][u->kind], u->kind,
                      length_of(elements), x, y, u->alpha, u->beta);
}

static void update_task(const void *context, int task) {
    const vector_update *u = context;
    update_elements(u, elements_of_task(u->n, task));
}

INLINE out_vector turned_round(out_vector v, int64_t n) {
    return v.inc ? (out_vector){v.first + (n - 1) * v.inc, -v.inc} : v;
}

tsr_status cpu_update_vectors(tsr_handle h, const vector_update *given) {
    static const int passes[UPDATE_KINDS] = {
        [FILL] = 1,  [COPY] = 2, [SCALE] = 2,  [SCALE_BY_REAL] = 2, [AXPY] = 3,
        [AXPBY] = 3, [SWAP] = 4, [ROTATE] = 4, [TRANSFORM] = 4};
    vector_update u = *given;
    if (u.y.inc == -1 && u.n > LINE && is_order_free(&u)) { /* it may then be contiguous */
        u.x = turned_round(u.x, u.n);
        u.y = turned_round(u.y, u.n);
    }
    if (u.n > LONGEST_UNCUT && is_order_free(&u))
        run_over_vectors(h, update_task, &u, u.n, passes[u.kind], form_of(&u));
    else
        update_elements(&u, (range){0, u.n});
    return TSR_SUCCESS;
}
