/* trmm and trsm. */
#include "cuda/family_checks.h"
#include "harness/draw.h"

enum { LITTLE_SHARED_MEMORY = 2 }; /* the stand-in's third device */

static const enum routine routines[] = {TRSM, TRMM};

/* `flags` chooses the side too. */
static struct test_case triangle_case(enum routine routine, enum type type, int64_t order,
                                      int64_t sides, int flags) {
    struct test_case c = plain_case(routine, type, order);
    set_flags(&c, flags);
    c.m = c.side == TSR_LEFT ? order : sides;
    c.n = c.side == TSR_LEFT ? sides : order;
    c.pad_a = flags % 2;
    c.seed = flags;
    return c;
}

static int leaves_launched(void) {
    return stand_in_calls("apply_tiny_triangles") + stand_in_calls("solve_wide_panels") +
           stand_in_calls("solve_narrow_panels") + stand_in_calls("multiply_wide_panels") +
           stand_in_calls("multiply_narrow_panels");
}

/* With two multiprocessors, even the narrow panels make several items. */
TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct sizes shapes[] = {{TRSM, .m = 8, .n = 300},  {TRMM, .m = 5, .n = 300},
                                          {TRSM, .m = 70, .n = 201}, {TRMM, .m = 70, .n = 201},
                                          {TRSM, .m = 70, .n = 19},  {TRMM, .m = 70, .n = 19}};
    tsr_handle h = new_handle_of_one_block(LITTLE_SHARED_MEMORY);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_shapes(h, type, shapes, COUNT(shapes));
        assert_module_has_run("triangles", type);
    }
    assert_ok(tsr_destroy(h));
}

TEST(wide_panels_are_exact_with_all_flags) {
    enum { COMBINATIONS = 2 * ALL_FLAGS };
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        for (int turn = 0; turn < 2 * COMBINATIONS; turn++)
            check_case(h, triangle_case(routines[turn % 2], type, 35, 49, turn / 2));
        int wide = stand_in_calls("solve_wide_panels") + stand_in_calls("multiply_wide_panels");
        assert_int_equal(wide, leaves_launched());
    }
    assert_ok(tsr_destroy(h));
}

static void check_leaves(tsr_handle h, enum type type, int64_t order, int leaves) {
    const struct target target = device_target(h);
    for (int r = 0; r < COUNT(routines); r++) {
        const struct test_case c = triangle_case(routines[r], type, order, 3, (int)order + r);
        check_case(h, c);
        stand_in_forget_calls();
        const struct verdict verdict = trial_digest(&target, &c, ASKEW);
        assert_true(passed(&verdict));
        assert_int_equal(leaves_launched(), leaves);
    }
}

TEST(a_leaf_is_as_large_as_the_shared_memory_allows) {
    static const int64_t largest_in_little[TYPES] = {
        [TYPE_S] = 256, [TYPE_D] = 128, [TYPE_C] = 128, [TYPE_Z] = 64};
    tsr_handle large = new_handle(LIKE_AN_H100);
    tsr_handle little = new_handle(LITTLE_SHARED_MEMORY);
    for (enum type type = 0; type < TYPES; type++) {
        for (int beyond = 0; beyond < 2; beyond++) {
            check_leaves(large, type, 256 + beyond, 1 + beyond);
            check_leaves(little, type, largest_in_little[type] + beyond, 1 + beyond);
        }
    }
    assert_ok(tsr_destroy(large));
    assert_ok(tsr_destroy(little));
}

/* The orders lie on both sides of the tiny triangles and of one square. */
TEST(special_values_reach_only_what_they_must) {
    static const int64_t orders[] = {8, 9, 16, 17, 53};
    static const enum data kinds[] = {DATA_INF_IN_X, DATA_ZERO_X, DATA_EXTREME};
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    const struct target target = device_target(h);
    for (enum type type = 0; type < TYPES; type++) {
        for (int turn = 0; turn < 2 * COUNT(kinds) * COUNT(orders); turn++) {
            const int64_t order = orders[turn / (2 * COUNT(kinds))];
            struct test_case c = triangle_case(routines[turn % 2], type, order, 35, turn / 2);
            c.data = kinds[turn / 2 % COUNT(kinds)];
            if (c.data == DATA_EXTREME && !is_solve(&c)) continue;
            if (c.data == DATA_EXTREME) c.diag = TSR_NON_UNIT;
            const struct verdict verdict = trial_check(&target, &c);
            if (!passed(&verdict)) fail_msg("type %d, turn %d: %s", type, turn, verdict.problem);
        }
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(wide_panels_are_exact_with_all_flags),
        CUDA_TEST(a_leaf_is_as_large_as_the_shared_memory_allows),
        CUDA_TEST(special_values_reach_only_what_they_must),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
