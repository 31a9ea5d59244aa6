/* Products by cells and by patches, and rank updates. */
#include "cuda/family_checks.h"

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct sizes shapes[] = {{SYMV, .n = 270},
                                          {TRMV, .n = 270},
                                          {TBMV, .n = 600, .k = 300},
                                          {GEMV, .m = 1100, .n = 5},
                                          {SYR, .n = 140}};
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_shapes(h, type, shapes, COUNT(shapes));
        assert_module_has_run("cells", type);
        assert_module_has_run("patches", type);
    }
    assert_ok(tsr_destroy(h));
}

/* Splits and cells, each member in its own part of a workspace of the exact size. */
TEST(batches_of_level_2_share_the_workspace) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_batch(h, SYMV, type, 140, 3);
        check_batch(h, TRMV, type, 140, 3);
        if (type == TYPE_S) check_batch(h, GEMV, type, 530, 2);
        assert_int_equal(stand_in_calls("finish_matvec"), type == TYPE_S ? 3 : 2);
    }
    assert_ok(tsr_destroy(h));
}

/* On one multiprocessor, the cells' side doubles at about 700, 1400, 2800 and 5600. */
TEST(cells_grow_with_the_matrix) {
    static const struct {
        enum routine routine;
        enum type type;
        int64_t n, k, trans;
    } shapes[] = {
        {SYMV, TYPE_Z, .n = 801},  {TRMV, TYPE_C, .n = 790, .trans = TSR_CONJ_TRANS},
        {SYMV, TYPE_S, .n = 1540}, {TBMV, TYPE_D, .n = 3001, .k = 520},
        {SYMV, TYPE_C, .n = 1501}, {TRMV, TYPE_D, .n = 2900},
        {SYMV, TYPE_S, .n = 5700},
    };
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (int i = 0; i < COUNT(shapes); i++) {
        struct test_case c = plain_case(shapes[i].routine, shapes[i].type, shapes[i].n);
        c.k = shapes[i].k;
        c.trans = shapes[i].trans;
        c.uplo = i % 2;
        c.seed = i;
        check_case(h, c);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(batches_of_level_2_share_the_workspace),
        CUDA_TEST(cells_grow_with_the_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
