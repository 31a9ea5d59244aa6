/* The products of level 3. */
#include "cuda/family_checks.h"
#include "harness/draw.h"

enum { LEAST_SHARED_MEMORY = 2 }; /* the stand-in's device */

static struct test_case sized(enum routine routine, enum type type, int64_t m, int64_t n,
                              int64_t k) {
    struct test_case c = plain_case(routine, type, n);
    c.m = m;
    c.k = k;
    return c;
}

/* A complex region has half as many rows or columns as a real one. */
static int64_t in_reals(enum type type, int64_t reals) {
    return is_complex(type) ? reals / 2 : reals;
}

/* Returns whether the case has split any terms. */
static bool check_with(const char *kernel, tsr_handle h, struct test_case c) {
    stand_in_forget_calls();
    check_case(h, c);
    assert_true(stand_in_calls(kernel) > 0);
    return stand_in_calls("finish_matmul") > 0;
}

static void check_invariant_case(tsr_handle h, struct test_case c) {
    c.batch_invariant = true;
    check_case(h, c);
}

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        const struct sizes shapes[] = {{GEMM, .m = 250, .n = in_reals(type, 250), .k = 400},
                                       {GEMM, .m = in_reals(type, 250), .n = 60, .k = 70},
                                       {GEMM, .m = in_reals(type, 190), .n = 30, .k = 70},
                                       {GEMM, .m = 250, .n = 5, .k = 70},
                                       {GEMM, .m = 250, .n = 20, .k = 0}};
        stand_in_forget_calls();
        check_shapes(h, type, shapes, COUNT(shapes));
        check_invariant_case(h, sized(GEMM, type, 70, 5, 300));
        if (type == TYPE_D) check_invariant_case(h, sized(GEMM, type, 250, 60, 300));
        assert_module_has_run("regions", type);
    }
    assert_ok(tsr_destroy(h));
}

/* The second region meets steady slices on one side of the diagonal, and the first on the other. */
TEST(wide_regions_cross_the_diagonal_of_a_factor) {
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        for (int side = 0; side < 2; side++) {
            const int64_t other = side == TSR_LEFT ? in_reals(type, 126) : 126;
            struct test_case c = sized(is_complex(type) ? HEMM : SYMM, type, 251, 251, 0);
            c.side = side;
            c.uplo = (type + side) % 2;
            *(side == TSR_LEFT ? &c.n : &c.m) = other;
            check_with("multiply_wide_regions", h, c);
        }
    }
    assert_ok(tsr_destroy(h));
}

/* On two multiprocessors, five regions leave one over. */
TEST(the_last_wave_splits_its_terms) {
    stand_in_machine()->devices[LIKE_AN_H100].multiprocessors = 2;
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        struct test_case c = sized(GEMM, type, 636 + type % 2, in_reals(type, 126), 500);
        set_flags(&c, 2 * type + 1);
        assert_true(check_with("multiply_wide_regions", h, c));
    }
    assert_ok(tsr_destroy(h));
}

/* These orders give odd and even numbers of squares, and more than a swath of them. */
TEST(a_folded_half_has_each_of_its_regions_once) {
    static const int64_t orders[] = {33, 90, 130, 200, 390, 1100};
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int i = 0; i < 2 * COUNT(orders); i++) {
        const int64_t n = orders[i / 2];
        struct test_case c = sized(i % 4 < 2 ? SYRK : HERK, i % 4 < 2 ? TYPE_S : TYPE_C, n, n, 2);
        c.uplo = i % 2;
        check_case(h, c);
    }
    assert_ok(tsr_destroy(h));
}

TEST(wide_regions_of_doubles_give_way_where_shared_memory_is_short) {
    tsr_handle h = new_handle(LEAST_SHARED_MEMORY);
    check_with("multiply_middle_regions", h, sized(GEMM, TYPE_D, 250, 126, 70));
    check_with("multiply_middle_regions", h, sized(GEMM, TYPE_Z, 250, 62, 70));
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(wide_regions_cross_the_diagonal_of_a_factor),
        CUDA_TEST(the_last_wave_splits_its_terms),
        CUDA_TEST(a_folded_half_has_each_of_its_regions_once),
        CUDA_TEST(wide_regions_of_doubles_give_way_where_shared_memory_is_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
