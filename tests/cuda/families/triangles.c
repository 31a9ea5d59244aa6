/* trmm and trsm, and batches of small products. */
#include "cuda/family_checks.h"

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct sizes shapes[] = {{TRSM, .m = 70, .n = 70}};
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_shapes(h, type, shapes, COUNT(shapes));
        check_batch(h, GEMM, type, 5, 70);
        assert_module_has_run("triangles", type);
        assert_module_has_run("members", type);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
