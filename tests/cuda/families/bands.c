/* Products with narrow bands, and solves with one vector. */
#include "cuda/family_checks.h"
#include "harness/draw.h"

#include <math.h>

enum { LONE_ITEM_BYTES = 48 * 1024, WIDEST_BAND_BYTES = 4096, ITEM_UNKNOWNS = 64 };

/* The flags and the order of threads vary with the turn. */
static struct test_case band_case(enum routine routine, enum type type, int64_t n, int64_t k,
                                  int turn) {
    struct test_case c = plain_case(routine == SBMV && is_complex(type) ? HBMV : routine, type, n);
    set_flags(&c, turn);
    c.m = n;
    c.k = k;
    c.kl = k / 3;
    c.ku = k - c.kl;
    c.seed = turn;
    stand_in_machine()->order = turn % ORDERS;
    return c;
}

/* Checks one call, and returns its launches. The driver then knows of that call alone. */
static int launches_of(tsr_handle h, struct test_case c) {
    c.data = is_solve(&c) ? DATA_REALS : DATA_INTEGERS;
    struct product p;
    product_init(&p, h, c);
    stand_in_forget_calls();
    assert_ok(call_library(&p.call));
    const int launches = stand_in_calls("cuLaunchKernel");
    assert_right(&p);
    product_free(&p);
    return launches;
}

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct {
        enum routine routine;
        int64_t n, k, trans;
    } shapes[] = {{TBMV, 3300, 3, TSR_NO_TRANS},  {TBMV, 600, 70, TSR_TRANS},
                  {SBMV, 600, 9, TSR_NO_TRANS},   {TBMV_DIA, 3300, 7, TSR_NO_TRANS},
                  {TBMV_DIA, 3300, 2, TSR_TRANS}, {TRSV, 300, 0, TSR_NO_TRANS}};
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        for (int i = 0; i < COUNT(shapes); i++) {
            struct test_case c = band_case(shapes[i].routine, type, shapes[i].n, shapes[i].k, 0);
            c.trans = shapes[i].trans;
            c.uplo = (i + type) % 2;
            check_case(h, c);
        }
        assert_module_has_run("bands", type);
        assert_module_has_run("substitution", type);
    }
    assert_ok(tsr_destroy(h));
}

/* On so small a device an item has more stages than a block has room for. The widths are those of
 * thin, middling and long columns, and the last leaves a stage fewer columns than diagonals. */
TEST(items_of_many_stages_overwrite_nothing_that_is_still_needed) {
    static const struct { int64_t n, k; } shapes[] = {{24000, 1}, {3700, 22}, {1300, 130}};
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (int i = 0; i < COUNT(shapes); i++) {
        for (int turn = 0; turn < 12; turn++) {
            const enum type type = (turn + turn / TYPES + i) % TYPES;
            const int64_t n = shapes[i].n * 4 / element_bytes(type) + 300;
            check_case(h, band_case(TBMV, type, n, shapes[i].k, turn));
            if (turn < 4) check_case(h, band_case(SBMV, type, n, shapes[i].k, turn));
            if (turn < 2) check_case(h, band_case(GBMV, type, n, shapes[i].k, 2 * turn + 1));
        }
    }
    assert_ok(tsr_destroy(h));
}

/* lda passes from tight to padded, through every remainder of two packs. */
TEST(every_leading_dimension_has_a_pitch) {
    static const enum routine routines[] = {TBMV, SBMV, GBMV};
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        for (int pad = 0; pad < 12; pad++) {
            const int turn = pad + (int)type;
            struct test_case c = band_case(routines[turn % 3], type, 400, 4, turn);
            c.pad_a = pad;
            check_case(h, c);
        }
    }
    assert_ok(tsr_destroy(h));
}

TEST(only_a_product_in_place_with_several_items_saves_borders) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        const int64_t lone = LONE_ITEM_BYTES / (8 * element_bytes(type));
        assert_int_equal(launches_of(h, band_case(TBMV, type, lone, 7, type)), 1);
        assert_int_equal(launches_of(h, band_case(TBMV, type, lone + 1, 7, type)), 2);
        assert_int_equal(launches_of(h, band_case(TBMV_INTO, type, lone + 1, 7, type)), 1);
        assert_int_equal(launches_of(h, band_case(SBMV, type, lone + 1, 7, type)), 1);
        assert_int_equal(launches_of(h, band_case(GBMV, type, lone + 1, 7, type)), 1);
    }
    assert_ok(tsr_destroy(h));
}

static bool streams_band(tsr_handle h, enum type type, int64_t n, int64_t k) {
    launches_of(h, band_case(SBMV, type, n, k, type));
    return stand_in_calls("multiply_mirrored_band") > 0;
}

TEST(a_band_is_streamed_unless_it_is_too_wide_for_a_stage_or_for_its_rows) {
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        const int64_t widest = WIDEST_BAND_BYTES / element_bytes(type);
        assert_true(streams_band(h, type, widest + 40, widest));
        assert_false(streams_band(h, type, widest + 40, widest + 1));
    }
    assert_ok(tsr_destroy(h));

    h = new_handle(LIKE_AN_H100);
    assert_true(streams_band(h, TYPE_S, 300, 31));
    assert_false(streams_band(h, TYPE_S, 300, 32));
    assert_true(streams_band(h, TYPE_S, 2200, 32));
    assert_ok(tsr_destroy(h));
}

/* Each member saves its borders in its own part of a workspace of the exact size. */
TEST(batches_of_bands_share_the_workspace) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_batch(h, TBMV, type, LONE_ITEM_BYTES / (3 * element_bytes(type)), 3);
        assert_int_equal(stand_in_calls("save_borders"), 1);
    }
    assert_ok(tsr_destroy(h));
}

TEST(solves_take_one_launch_and_another_first_if_they_have_several_items) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        assert_int_equal(launches_of(h, band_case(TRSV, type, ITEM_UNKNOWNS, 0, type)), 1);
        assert_int_equal(launches_of(h, band_case(TRSV, type, ITEM_UNKNOWNS + 1, 0, type + 1)), 2);
        assert_int_equal(launches_of(h, band_case(TPSV, type, 513, 0, type + 4)), 2);
        assert_int_equal(launches_of(h, band_case(TBSV, type, 600, 129, type + 8)), 2);
    }
    assert_ok(tsr_destroy(h));
}

/* Solves a system of several items in which A is d times the identity, and is stored as a band with
 * one more diagonal. Each element of the right-hand side has the given bits. */
static void solve_for_bits(tsr_diag diag, float d, uint32_t bits, float *x, int n) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    float *a = new_memory(h, 2 * sizeof(float) * n);
    float *on_device = new_memory(h, sizeof(float) * n);
    const float column[2] = {d, 0};
    for (int64_t j = 0; j < n; j++) {
        assert_ok(tsr_upload(h, a + 2 * j, column, sizeof column));
        assert_ok(tsr_upload(h, on_device + j, &bits, sizeof bits));
    }
    assert_ok(tsr_stbsv(h, TSR_LOWER, TSR_NO_TRANS, diag, n, 1, a, 2, on_device, 1));
    assert_ok(tsr_download(h, x, on_device, sizeof(float) * n));
    assert_ok(tsr_free(h, a));
    assert_ok(tsr_free(h, on_device));
    assert_ok(tsr_destroy(h));
}

/* If it looked like an empty box, the next block would wait for ever. */
TEST(a_nan_with_all_its_bits_set_is_passed_on) {
    float x[2 * ITEM_UNKNOWNS];
    solve_for_bits(TSR_UNIT, 0, UINT32_MAX, x, COUNT(x));
    for (int i = 0; i < COUNT(x); i++) assert_true(isnan(x[i]));
}

/* The bits of a subnormal number count its multiples of 2^-149. */
TEST(a_subnormal_quotient_is_exact) {
    float x[2 * ITEM_UNKNOWNS];
    solve_for_bits(TSR_NON_UNIT, 49, 49 * 150001, x, COUNT(x));
    for (int i = 0; i < COUNT(x); i++) assert_true(x[i] == 150001 * 0x1p-149F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(items_of_many_stages_overwrite_nothing_that_is_still_needed),
        CUDA_TEST(every_leading_dimension_has_a_pitch),
        CUDA_TEST(only_a_product_in_place_with_several_items_saves_borders),
        CUDA_TEST(a_band_is_streamed_unless_it_is_too_wide_for_a_stage_or_for_its_rows),
        CUDA_TEST(batches_of_bands_share_the_workspace),
        CUDA_TEST(solves_take_one_launch_and_another_first_if_they_have_several_items),
        CUDA_TEST(a_nan_with_all_its_bits_set_is_passed_on),
        CUDA_TEST(a_subnormal_quotient_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
