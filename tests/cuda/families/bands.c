/* Products with narrow bands, and solves with one vector. */
#include "cuda/family_checks.h"

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct sizes shapes[] = {{TBMV, .n = 2100, .k = 3},
                                          {TBMV, .n = 1100, .k = 70},
                                          {TBMV, .n = 600, .k = 256},
                                          {TBMV_DIA, .n = 2100, .k = 3},
                                          {TRSV, .n = 300}};
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_shapes(h, type, shapes, COUNT(shapes));
        assert_module_has_run("bands", type);
        assert_module_has_run("substitution", type);
    }
    assert_ok(tsr_destroy(h));
}

/* Each member saves its borders in its own part of a workspace of the exact size. */
TEST(batches_of_bands_share_the_workspace) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_batch(h, TBMV, type, 1100, 3);
        assert_int_equal(stand_in_calls("save_borders"), 1);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(batches_of_bands_share_the_workspace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
