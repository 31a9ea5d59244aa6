/* Lays a call's arrays out between unreadable pages and signalling NaNs, and reads them back. */
#include "harness/must.h"
#include "harness/operand.h"
#include "trial.h"

#include <sys/mman.h>

static bool is_named(const struct argument *argument, const char *name) {
    return strcmp(argument->name, name) == 0;
}

/* ---- What each array is ---- */

static struct placed_array whole_slot(const struct lapack_trial *t, enum slot slot) {
    const struct stored *s = &t->slots[slot];
    const int64_t element = slot == SLOT_PIVOTS && t->c.wide ? 2 * s->element : s->element;
    return (struct placed_array){
        .slot = slot, .step = s->rows, .element = element, .rows = s->rows, .columns = s->columns};
}

/* So many elements of A from (i, j) on, `step` apart, as the columns of one row. */
static struct placed_array line_of_a(const struct lapack_trial *t, int64_t i, int64_t j,
                                     int64_t step, int64_t count) {
    const struct stored *a = &t->slots[SLOT_A];
    return (struct placed_array){.slot = SLOT_A,
                                 .first = ref_position(&a->region[ON_RETURN], i, j),
                                 .step = step,
                                 .element = a->element,
                                 .rows = 1,
                                 .columns = larger(count, 0)};
}

static struct placed_array workspace(const struct lapack_case *c, const struct argument *argument) {
    struct placed_array work = {.slot = SLOTS,
                                .element = element_bytes(c->type),
                                .rows = least_workspace(c) + c->spare_work,
                                .columns = 1};
    if (method_of(c) == BY_BLOCK) work.rows *= c->k;
    if (is_named(argument, "rwork")) work.rows = c->n; /* twice as many reals */
    return work;
}

static struct placed_array array_for(const struct lapack_trial *t,
                                     const struct argument *argument) {
    const struct lapack_case *c = &t->c;
    const int64_t diagonal_step = t->slots[SLOT_A].rows;
    if (argument->kind == IS_WORK) return workspace(c, argument);
    if (is_named(argument, "b") || is_named(argument, "c")) return whole_slot(t, SLOT_B);
    if (is_named(argument, "t")) return whole_slot(t, SLOT_T);
    if (is_named(argument, "tau")) return whole_slot(t, SLOT_TAU);
    if (is_named(argument, "ipiv") || is_named(argument, "jpvt")) return whole_slot(t, SLOT_PIVOTS);
    if (is_named(argument, "alpha")) return line_of_a(t, 0, 0, 1, smaller(c->n, 1));
    if (is_named(argument, "x")) return line_of_a(t, 1, 0, 1, c->n - 1);
    if (form_of(c) != TRIDIAGONAL) return whole_slot(t, SLOT_A);
    if (is_named(argument, "du")) return line_of_a(t, 0, 1, diagonal_step, c->n - 1);
    if (!is_named(argument, "d")) return line_of_a(t, 1, 0, diagonal_step, c->n - 1);
    struct placed_array diagonal = line_of_a(t, 0, 0, diagonal_step, c->n);
    if (method_of(c) == BY_CHOLESKY) diagonal.element = real_bytes(c->type);
    return diagonal;
}

static int64_t stride_for(const struct lapack_case *c, const struct placed_array *array) {
    const int64_t least = larger(array->rows, 1), far_offset = INT64_C(5) << 30;
    if (c->far) return smaller(far_offset / larger(array->columns - 1, 1) + least, INT32_MAX);
    return padded(least, c->pad);
}

static int64_t extent_of(const struct placed_array *array) {
    if (array->rows == 0 || array->columns == 0) return 0;
    return ((array->columns - 1) * array->ld + array->rows) * array->element;
}

/* ---- Copies ---- */

static int64_t filler_type(const struct lapack_trial *t, const struct placed_array *array) {
    return array->slot == SLOT_PIVOTS ? (t->c.wide ? TYPE_D : TYPE_S) : t->c.type;
}

static char *column_in_slot(const struct lapack_trial *t, const struct placed_array *array,
                            enum when when, int64_t j) {
    const struct stored *s = &t->slots[array->slot];
    return s->bytes[when] + (array->first + j * array->step) * s->element;
}

static char *column_in_room(const struct placed_array *array, int64_t j) {
    return array->data + j * array->ld * array->element;
}

static void copy_in(const struct lapack_trial *t, const struct placed_array *array) {
    if (array->slot == SLOT_PIVOTS && t->c.wide) {
        for (int64_t i = 0; i < array->rows; i++)
            ((int64_t *)array->data)[i] = pivots_in(t, ON_ENTRY)[i];
        return;
    }
    for (int64_t j = 0; j < array->columns; j++)
        memcpy(column_in_room(array, j), column_in_slot(t, array, ON_ENTRY, j),
               array->rows * array->element);
}

/* A wide pivot that does not fit becomes 0, which is never in range. */
static void copy_out(const struct lapack_trial *t, const struct placed_array *array) {
    if (array->slot == SLOT_PIVOTS && t->c.wide) {
        for (int64_t i = 0; i < array->rows; i++) {
            const int64_t pivot = ((const int64_t *)array->data)[i];
            pivots_in(t, ON_RETURN)[i] = pivot == (int32_t)pivot ? (int32_t)pivot : 0;
        }
        return;
    }
    for (int64_t j = 0; j < array->columns; j++)
        memcpy(column_in_slot(t, array, ON_RETURN, j), column_in_room(array, j),
               array->rows * array->element);
}

/* ---- Rooms ---- */

static bool is_far(const struct lapack_trial *t, const struct placed_array *array) {
    return t->c.far && array->ld > larger(array->rows, 1);
}

/* What lies between the columns, and up to a margin around them. A sparse room has none. */
static bool is_filler_intact(const struct lapack_trial *t, const struct placed_array *array) {
    const int64_t type = filler_type(t, array);
    const char *end = array->room.start + array->room.bytes;
    const char *at = array->data - smaller(IMAGE_MARGIN, array->data - array->room.start);
    for (int64_t j = 0; j <= array->columns; j++) {
        const char *stop =
            j < array->columns ? column_in_room(array, j) : at + smaller(IMAGE_MARGIN, end - at);
        for (; at < stop; at += real_bytes(type))
            if (!is_filler(type, at)) return false;
        if (j < array->columns) at += array->rows * array->element;
    }
    return true;
}

static void find_room(const struct lapack_trial *t, struct placed_array *array,
                      enum placement placement) {
    const int64_t extent = extent_of(array), type = filler_type(t, array);
    if (is_far(t, array)) {
        array->room = sparse_room_allocate(extent, READ_WRITE);
        if (!array->room.start) give_up("mmap");
        madvise(array->room.start, array->room.bytes, MADV_NOHUGEPAGE);
        array->data = array->room.start;
        return;
    }
    const int64_t skew = placement == ASKEW ? (t->c.seed % 16 | 1) * real_bytes(type) : 0;
    array->room = room_allocate(skew + extent, array->ld * array->element);
    array->data = place_in_room(array->room, placement, extent, skew);
    fill_with_nans(type, SIGNALLING, array->room.start, array->room.bytes);
}

/* An array without elements is null in some native calls, and otherwise leads to no memory. */
static void *place_array(const struct lapack_trial *t, struct placed_array *array,
                         enum placement placement) {
    if (extent_of(array) == 0) {
        array->room = room_allocate(0, 0);
        return t->c.entrance == NATIVE && placement == ASKEW ? NULL : array->room.start;
    }
    find_room(t, array, placement);
    if (array->slot == SLOTS) return array->data;
    copy_in(t, array);
    if (!t->slots[array->slot].is_output) room_make_read_only(array->room);
    return array->data;
}

void place_call(const struct lapack_trial *t, struct placed_call *p) {
    const struct lapack_case *c = &t->c;
    *p = (struct placed_call){lapack_call_of(c), .info = UNSET_INFO};
    int64_t turn = c->placement;
    for (int i = 0; i < p->call.count; i++) {
        struct argument *argument = &p->call.arguments[i];
        if (argument->kind == IS_INFO) argument->pointer = &p->info;
        if (argument->kind == IS_WORK_SIZE) argument->value = least_workspace(c) + c->spare_work;
        if (argument->kind != IS_ARRAY && argument->kind != IS_WORK) continue;
        struct placed_array *array = &p->arrays[i];
        *array = array_for(t, argument);
        array->ld = larger(array->rows, 1);
        if (i + 1 < p->call.count && argument[1].kind == IS_STRIDE)
            argument[1].value = array->ld = stride_for(c, array);
        argument->pointer = place_array(t, array, turn++ % PLACEMENTS);
    }
}

int64_t info_of(const struct placed_call *p) {
    if (p->call.c.wide || p->info >> 32 != UNSET_INFO >> 32) return (int64_t)p->info;
    return (int32_t)p->info;
}

void collect_results(struct lapack_trial *t, const struct placed_call *p) {
    for (struct stored *s = t->slots; s < t->slots + SLOTS; s++)
        memcpy(s->bytes[ON_RETURN], s->bytes[ON_ENTRY], stored_bytes(s));
    for (int i = 0; i < p->call.count; i++) {
        const struct placed_array *array = &p->arrays[i];
        if (array->data && array->slot != SLOTS && t->slots[array->slot].is_output)
            copy_out(t, array);
        if (array->data && !is_far(t, array) && !is_filler_intact(t, array))
            complain(t, "the call stored beside %s", p->call.arguments[i].name);
        if (array->room.start) room_free(array->room);
    }
    t->info = p->call.arguments[p->call.count - 1].kind == IS_INFO ? info_of(p) : 0;
}
