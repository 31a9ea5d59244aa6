/* symm and hemm with few vectors. */
#include "cuda/family_checks.h"

enum { FORMS = 4 }; /* two sides and two halves */

static struct test_case product(enum type type, int64_t order, int64_t vectors, int form) {
    struct test_case c = plain_case(is_complex(type) ? HEMM : SYMM, type, order);
    c.side = form % 2;
    c.uplo = form / 2 % 2;
    *(c.side == TSR_LEFT ? &c.n : &c.m) = vectors;
    return c;
}

static int group_vectors(enum type type) { return is_complex(type) ? 4 : 8; }

/* With few multiprocessors, a share has many slices, and crosses from strip to strip. */
static tsr_handle new_hopper(int multiprocessors) {
    stand_in_machine()->devices[LIKE_AN_H100].multiprocessors = multiprocessors;
    return new_handle(LIKE_AN_H100);
}

static bool goes_by_mirrors(tsr_handle h, struct test_case c) {
    stand_in_forget_calls();
    check_case(h, c);
    return stand_in_calls("finish_mirrors") > 0;
}

/* Unlike check_case, this keeps the case's kind of data. */
static void check_own_data(tsr_handle h, struct test_case c) {
    const struct target target = device_target(h);
    stand_in_forget_calls();
    const struct verdict verdict = trial_check(&target, &c);
    if (!passed(&verdict)) fail_msg("type %d: %s", (int)c.type, verdict.problem);
    assert_true(stand_in_calls("finish_mirrors") > 0);
}

/* Five groups take two panels, of which the second is not full. */
TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    stand_in_machine()->devices[LIKE_AN_H100].multiprocessors = 4;
    tsr_handle h = new_handle_of_one_block(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        for (int groups = 1; groups <= 5; groups++)
            check_case(h, product(type, 275, groups * group_vectors(type) - 1, groups + (int)type));
        assert_module_has_run("mirrors", type);
    }
    assert_ok(tsr_destroy(h));
}

/* The forms take turns at whole and partial packs, and at columns that are aligned or not. */
TEST(shares_cross_the_highest_strips_in_every_form) {
    static const int64_t orders[FORMS] = {544, 549, 550, 547};
    static const int64_t pads[FORMS] = {0, 0, -4, -4};
    tsr_handle h = new_hopper(3);
    for (enum type type = 0; type < TYPES; type++)
        for (int form = 0; form < FORMS; form++) {
            struct test_case c = product(type, orders[(form + type) % FORMS], 3, form);
            c.pad_a = pads[(form + type) % FORMS];
            assert_true(goes_by_mirrors(h, c));
        }
    assert_ok(tsr_destroy(h));
}

/* The first strip has 37 slices, each a share. The lanes of finish_mirrors load 32 at a time. */
TEST(a_row_adds_more_sheets_than_are_loaded_at_once) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    assert_true(goes_by_mirrors(h, product(TYPE_S, 590, 1, 0)));
    assert_ok(tsr_destroy(h));
}

TEST(a_complex_symmetric_matrix_is_not_conjugated) {
    tsr_handle h = new_hopper(2);
    for (int form = 0; form < FORMS; form++) {
        struct test_case c = product(form % 3 ? TYPE_C : TYPE_Z, 270, 2, form);
        c.routine = SYMM;
        assert_true(goes_by_mirrors(h, c));
    }
    assert_ok(tsr_destroy(h));
}

TEST(neither_padding_nor_the_other_half_spoils_an_infinity) {
    tsr_handle h = new_hopper(2);
    for (enum type type = 0; type < TYPES; type++)
        for (int form = 0; form < FORMS; form++) {
            struct test_case c = product(type, 261, 5, form);
            c.data = DATA_INF_IN_X;
            check_own_data(h, c);
        }
    assert_ok(tsr_destroy(h));
}

/* The harness repeats a case with its operands at other addresses. */
TEST(rounded_sums_keep_their_bits_with_scalars_on_the_device) {
    tsr_handle h = new_hopper(2);
    for (enum type type = 0; type < TYPES; type++) {
        struct test_case c = product(type, 300, 2, (int)type);
        c.device_scalars = true;
        check_own_data(h, c);
    }
    assert_ok(tsr_destroy(h));
}

TEST(an_alpha_of_zero_on_the_device_only_scales_the_result) {
    tsr_handle h = new_hopper(2);
    for (enum type type = 0; type < TYPES; type++) {
        struct test_case c = product(type, 260, 2, (int)type);
        c.device_scalars = true;
        c.alpha = SCALAR_ZERO;
        assert_true(goes_by_mirrors(h, c));
    }
    assert_ok(tsr_destroy(h));
}

TEST(the_general_regions_take_small_orders_and_many_vectors) {
    tsr_handle h = new_hopper(3);
    assert_false(goes_by_mirrors(h, product(TYPE_D, 255, 1, 0)));
    assert_true(goes_by_mirrors(h, product(TYPE_D, 256, 1, 0)));
    assert_true(goes_by_mirrors(h, product(TYPE_S, 256, 64, 1)));
    assert_false(goes_by_mirrors(h, product(TYPE_S, 256, 65, 1)));
    assert_true(goes_by_mirrors(h, product(TYPE_C, 256, 48, 2)));
    assert_false(goes_by_mirrors(h, product(TYPE_C, 256, 49, 2)));
    assert_ok(tsr_destroy(h));
}

TEST(the_general_regions_serve_batch_invariant_mode_and_other_gpus) {
    struct test_case c = product(TYPE_S, 256, 1, 0);
    tsr_handle older = new_handle(ONE_MULTIPROCESSOR);
    assert_false(goes_by_mirrors(older, c));
    assert_ok(tsr_destroy(older));

    tsr_handle h = new_hopper(2);
    struct test_case invariant = c;
    invariant.batch_invariant = true;
    assert_false(goes_by_mirrors(h, invariant));
    assert_ok(tsr_destroy(h));

    stand_in_machine()->devices[LIKE_AN_H100].slowness_of_doubles = 64;
    tsr_handle slow = new_hopper(2);
    assert_false(goes_by_mirrors(slow, c));
    assert_ok(tsr_destroy(slow));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(shares_cross_the_highest_strips_in_every_form),
        CUDA_TEST(a_row_adds_more_sheets_than_are_loaded_at_once),
        CUDA_TEST(a_complex_symmetric_matrix_is_not_conjugated),
        CUDA_TEST(neither_padding_nor_the_other_half_spoils_an_infinity),
        CUDA_TEST(rounded_sums_keep_their_bits_with_scalars_on_the_device),
        CUDA_TEST(an_alpha_of_zero_on_the_device_only_scales_the_result),
        CUDA_TEST(the_general_regions_take_small_orders_and_many_vectors),
        CUDA_TEST(the_general_regions_serve_batch_invariant_mode_and_other_gpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
