/* Products by cells, strips and crews, and rank updates. */
#include "batched/trial.h"
#include "cuda/family_checks.h"

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct sizes shapes[] = {
        {SYMV, .n = 270}, {TRMV, .n = 270}, {GEMV, .m = 1100, .n = 5}, {SYR, .n = 140}};
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    tsr_handle wide = new_handle_of_one_block(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_shapes(h, type, shapes, COUNT(shapes));
        struct test_case transposed = plain_case(GEMV, type, 1100);
        transposed.m = 5;
        transposed.trans = TSR_TRANS;
        check_case(h, transposed);
        check_case(wide, plain_case(SYMV, type, 41)); /* by strips */
        assert_module_has_run("cells", type);
        assert_module_has_run("patches", type);
    }
    assert_ok(tsr_destroy(wide));
    assert_ok(tsr_destroy(h));
}

static void check_gemv_batch(tsr_handle h, enum type type, int trans, int64_t m, int64_t n,
                             int64_t count) {
    const struct target target = device_target(h);
    struct batch_case b = {plain_case(GEMV, type, n), STRIDED, count, 1};
    b.c.m = m;
    b.c.trans = trans;
    b.c.data = DATA_INTEGERS;
    b.c.given_workspace = true;
    const struct verdict verdict = batch_check(&target, &b);
    if (!passed(&verdict)) fail_msg("%s", verdict.problem);
}

/* Each member has its own part of a workspace of the exact size. */
TEST(batches_of_level_2_share_the_workspace) {
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_batch(h, SYMV, type, 140, 3);
        check_batch(h, TRMV, type, 140, 3);
        assert_int_equal(stand_in_calls("finish_matvec"), 2);
    }
    assert_ok(tsr_destroy(h));

    h = new_handle(LIKE_AN_H100);
    stand_in_forget_calls();
    check_gemv_batch(h, TYPE_Z, TSR_NO_TRANS, 3, 4200, 3);
    assert_int_equal(stand_in_calls("finish_matvec"), 1);
    assert_ok(tsr_destroy(h));
}

/* On one multiprocessor, about a thousand outputs give each thread its own. */
TEST(large_batches_give_each_thread_an_output) {
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        check_gemv_batch(h, type, TSR_NO_TRANS, 37, 35, 29);
        check_gemv_batch(h, type, TSR_NO_TRANS, 3, 5, 350);
        check_gemv_batch(h, type, TSR_TRANS, 67, 37, 29);
    }
    assert_ok(tsr_destroy(h));
}

/* On one multiprocessor, the cells' side doubles after orders 896 and 1792 in s, and after half of
 * those in the other types. */
TEST(cells_grow_with_the_matrix) {
    static const struct {
        enum routine routine;
        enum type type;
        int64_t n, k, trans;
    } shapes[] = {
        {SYMV, TYPE_Z, .n = 449},  {TRMV, TYPE_C, .n = 790, .trans = TSR_CONJ_TRANS},
        {SPMV, TYPE_S, .n = 1030}, {TBMV, TYPE_D, .n = 3001, .k = 520},
        {SYMV, TYPE_C, .n = 1001}, {TPMV, TYPE_D, .n = 1100},
        {SYMV, TYPE_S, .n = 2100}, {HBMV, TYPE_Z, .n = 1500, .k = 520},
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
        CUDA_TEST(large_batches_give_each_thread_an_output),
        CUDA_TEST(cells_grow_with_the_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
