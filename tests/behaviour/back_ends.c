/* A back end that is added from outside the library, and has only a few operations. The entrances
 * must find those through the handle, and must refuse the others without writing anything. */
#define TYPE_d
#define TYPE_LETTER d
#include "core/backend.h"
#include "runtime/team.h"
#include "tile/operations.h"

#include "process.h"

#include <stdio.h>
#include <string.h>

enum { ORDER = 2, ELEMENTS = ORDER * ORDER };

/* The state of a handle: what its back end has been asked to do. */
typedef struct {
    int matvecs, fills, batches, closings;
    const char *routine;
    matmul_members members;
} record;

static tsr_status note_matvec(execution *e, const matvec *p) {
    record *seen = e->handle->state;
    seen->matvecs++;
    seen->routine = p->routine;
    return TSR_SUCCESS;
}

static tsr_status note_batch(execution *e, UNUSED const matmul *p, const matmul_members *members) {
    record *seen = e->handle->state;
    seen->batches++;
    seen->members = *members;
    return TSR_SUCCESS;
}

static tsr_status note_fill(execution *e, UNUSED const tile_fill *fill) {
    record *seen = e->handle->state;
    seen->fills++;
    return TSR_SUCCESS;
}

static tsr_status note_closing(void *state, UNUSED const char *routine) {
    record *seen = state;
    seen->closings++;
    return TSR_SUCCESS;
}

static const operations two_operations = {.matvec = note_matvec, .matmul_batch = note_batch};
static const operations no_operations = {0};
static const tile_operations only_fill = {.fill = note_fill};

/* This file sees one type, and an empty table is the same in all four. */
static const backend sparse = {.name = "sparse",
                               .s = (const void *)&no_operations,
                               .d = &two_operations,
                               .c = (const void *)&no_operations,
                               .z = (const void *)&no_operations,
                               .tiles = &only_fill,
                               .close = note_closing};

static tsr_handle handle_for(const backend *side, record *state) {
    tsr_handle h = NULL;
    assert_int_equal(tsri_create(&h, side, __func__), TSR_SUCCESS);
    h->state = state;
    return h;
}

static void assert_lacks(tsr_status status, const char *routine) {
    char expected[128];
    snprintf(expected, sizeof expected, "%s: the sparse back end does not have this routine",
             routine);
    assert_int_equal(status, TSR_NOT_SUPPORTED);
    assert_string_equal(tsr_last_error(), expected);
}

#define ASSERT_LACKS(routine, ...) assert_lacks(routine(__VA_ARGS__), #routine)

static const double two = 2;
static const double input[ELEMENTS] = {1, 2, 3, 4};
static const double untouched[ELEMENTS] = {5, 6, 7, 8};

TEST(operations_are_found_through_the_handle) {
    record seen = {0};
    tsr_handle h = handle_for(&sparse, &seen);
    double y[ELEMENTS] = {5, 6, 7, 8};
    assert_int_equal(tsr_dsymv(h, TSR_LOWER, ORDER, &two, input, ORDER, input, 1, &two, y, 1),
                     TSR_SUCCESS);
    assert_int_equal(seen.matvecs, 1);
    assert_string_equal(seen.routine, "tsr_dsymv");

    tsr_tile tile = {y, TSR_F32, TSR_ND, ORDER, ORDER, ORDER};
    assert_int_equal(tsr_tile_fill(h, &tile, 1, TSR_FILL_VALID), TSR_SUCCESS);
    assert_int_equal(seen.fills, 1);
    assert_memory_equal(y, untouched, sizeof y); /* so the CPU did neither */

    assert_int_equal(tsr_destroy(h), TSR_SUCCESS);
    assert_int_equal(seen.closings, 1);
}

TEST(missing_operation_is_refused_by_name_and_writes_nothing) {
    record seen = {0};
    tsr_handle h = handle_for(&sparse, &seen);
    double out[ELEMENTS] = {5, 6, 7, 8};
    ASSERT_LACKS(tsr_daxpy, h, ORDER, &two, input, 1, out, 1);
    ASSERT_LACKS(tsr_ddot, h, ORDER, input, 1, input, 1, out);
    ASSERT_LACKS(tsr_dtrsv, h, TSR_LOWER, TSR_NO_TRANS, TSR_NON_UNIT, ORDER, input, ORDER, out, 1);
    ASSERT_LACKS(tsr_dgemm, h, TSR_NO_TRANS, TSR_NO_TRANS, ORDER, ORDER, ORDER, &two, input, ORDER,
                 input, ORDER, &two, out, ORDER);
    ASSERT_LACKS(tsr_dgemv_strided_batched, h, TSR_NO_TRANS, ORDER, ORDER, &two, input, ORDER, 0,
                 input, 1, 0, &two, out, 1, ORDER, 2);
    ASSERT_LACKS(tsr_axpy_ex, h, ORDER, &two, TSR_F64, input, TSR_F64, 1, out, TSR_F64, 1, TSR_F64);

    /* It has matvec for double alone. */
    const float floats[ELEMENTS] = {1, 2, 3, 4};
    ASSERT_LACKS(tsr_ssymv, h, TSR_LOWER, ORDER, floats, floats, ORDER, floats, 1, floats,
                 (void *)out, 1);

    tsr_tile from = {(void *)floats, TSR_F32, TSR_ND, ORDER, ORDER, ORDER};
    tsr_tile to = {out, TSR_F32, TSR_ND, ORDER, ORDER, ORDER};
    ASSERT_LACKS(tsr_tile_copy, h, &to, &from, TSR_OVERFLOW_TO_INF);
    ASSERT_LACKS(tsr_tile_matmul, h, &to, &from, &from, NULL);

    void *memory = out;
    ASSERT_LACKS(tsr_malloc, h, &memory, sizeof out);
    assert_ptr_equal(memory, out);
    ASSERT_LACKS(tsr_upload, h, out, input, sizeof out);

    assert_memory_equal(out, untouched, sizeof out);
    assert_int_equal(seen.matvecs + seen.fills + seen.batches, 0);
    tsr_destroy(h);
}

TEST(back_end_may_have_no_tiles_at_all) {
    backend without_tiles = sparse;
    without_tiles.tiles = NULL;
    record seen = {0};
    tsr_handle h = handle_for(&without_tiles, &seen);
    float out[ELEMENTS];
    tsr_tile tile = {out, TSR_F32, TSR_ND, ORDER, ORDER, ORDER};
    ASSERT_LACKS(tsr_tile_fill, h, &tile, 1, TSR_FILL_VALID);
    tsr_destroy(h);
}

TEST(bad_argument_is_reported_before_a_missing_operation) {
    record seen = {0};
    tsr_handle h = handle_for(&sparse, &seen);
    double x[ORDER] = {0};
    assert_int_equal(tsr_dtrsv(h, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, -1, input, ORDER, x, 1),
                     TSR_INVALID_ARGUMENT);
    tsr_destroy(h);
}

TEST(lists_are_read_only_if_the_host_can_read_them) {
    const double *inputs[] = {input, input};
    double *null_outputs[] = {NULL, NULL};
    for (int host_reads = 0; host_reads <= 1; host_reads++) {
        backend side = sparse;
        side.host_reads_memory = host_reads;
        record seen = {0};
        tsr_handle h = handle_for(&side, &seen);
        tsr_status status =
            tsr_dgemm_batched(h, TSR_NO_TRANS, TSR_NO_TRANS, ORDER, ORDER, ORDER, &two, inputs,
                              ORDER, inputs, ORDER, &two, null_outputs, ORDER, 2);
        assert_int_equal(status, host_reads ? TSR_INVALID_ARGUMENT : TSR_SUCCESS);
        assert_int_equal(seen.batches, host_reads ? 0 : 1);
        assert_ptr_equal(seen.members.c.list, host_reads ? NULL : null_outputs);
        tsr_destroy(h);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_are_found_through_the_handle),
        cmocka_unit_test(missing_operation_is_refused_by_name_and_writes_nothing),
        cmocka_unit_test(back_end_may_have_no_tiles_at_all),
        cmocka_unit_test(bad_argument_is_reported_before_a_missing_operation),
        cmocka_unit_test(lists_are_read_only_if_the_host_can_read_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
