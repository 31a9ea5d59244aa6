/* The products of level 3. */
#include "cuda/family_checks.h"

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct sizes shapes[] = {{SYMM, .m = 140, .n = 5},
                                          {SYMM, .m = 140, .n = 24},
                                          {SYMM, .m = 140, .n = 40},
                                          {SYMM, .m = 70, .n = 140},
                                          {GEMM, .m = 20, .n = 20, .k = 600}};
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_shapes(h, type, shapes, COUNT(shapes));
        assert_module_has_run("regions", type);
    }
    assert_ok(tsr_destroy(h));
}

TEST(the_widest_regions_split_their_terms_too) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        struct test_case c = plain_case(is_complex(type) ? HEMM : SYMM, type, 520);
        c.side = type % 2;
        c.uplo = type / 2;
        int64_t *width = c.side == TSR_LEFT ? &c.n : &c.m;
        *width = is_complex(type) ? 65 : 129;
        stand_in_forget_calls();
        check_case(h, c);
        assert_int_equal(stand_in_calls("multiply_wide_regions"), 1);
        assert_int_equal(stand_in_calls("finish_matmul"), 1);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(the_widest_regions_split_their_terms_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
