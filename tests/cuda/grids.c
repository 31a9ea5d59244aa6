/* Shapes that a sample of the suites cannot be trusted to meet. */
#include "batched/trial.h"
#include "cuda/gpu.h"
#include "extensions/trial.h"
#include "fixture.h"

enum { ONE_MULTIPROCESSOR = 1, LEVEL1_KERNELS = 3 };

static void check(tsr_handle h, struct test_case c) {
    const struct target target = device_target(h);
    c.given_workspace = true;
    c.data = DATA_INTEGERS;
    const struct verdict verdict = trial_check(&target, &c);
    char text[CASE_TEXT_SIZE];
    case_format(&c, text);
    if (!passed(&verdict)) fail_msg("%s: %s", text, verdict.problem);
}

static void check_batch(tsr_handle h, enum routine routine, enum type type, int64_t n,
                        int64_t count) {
    const struct target target = device_target(h);
    struct batch_case b = {plain_case(routine, type, n), STRIDED, count, 1};
    b.c.m = n;
    b.c.k = takes(&b.c, 'k') ? 3 : 0;
    b.c.data = DATA_INTEGERS;
    b.c.given_workspace = true;
    const struct verdict verdict = batch_check(&target, &b);
    if (!passed(&verdict)) fail_msg("%s", verdict.problem);
}

static void check_extensions(tsr_handle h, enum type type) {
    const struct target target = device_target(h);
    for (enum extension routine = 0; routine < EXTENSIONS; routine++) {
        const struct extension_case c = plain_extension(routine, type, 70, 70);
        const struct verdict verdict = try_case(&target, &c, ASKEW);
        if (!passed(&verdict)) fail_msg("%s", verdict.problem);
    }
}

/* With a single block, every kernel steps through all of its items. vectors.c has level 1. */
TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    static const struct {
        enum routine routine;
        int64_t m, n, k;
    } shapes[] = {
        {SYMV, .n = 270},           {TRMV, .n = 270},
        {TBMV, .n = 2100, .k = 3},  {TBMV, .n = 1100, .k = 70},
        {TBMV, .n = 600, .k = 256}, {TBMV_DIA, .n = 2100, .k = 3},
        {SYMM, .m = 140, .n = 5},   {SYMM, .m = 140, .n = 24},
        {SYMM, .m = 140, .n = 40},  {SYMM, .m = 70, .n = 140},
        {TRSM, .m = 70, .n = 70},   {GEMV, .m = 1100, .n = 5},
        {TRSV, .n = 300},           {SYR, .n = 140},
    };
    stand_in_machine()->devices[ONE_MULTIPROCESSOR].most_blocks = 1;
    tsr_handle h = new_handle(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        for (int i = 0; i < COUNT(shapes); i++) {
            struct test_case c = plain_case(shapes[i].routine, type, shapes[i].n);
            c.m = shapes[i].m;
            c.k = shapes[i].k;
            c.uplo = (i + type) % 2;
            check(h, c);
        }
        check_batch(h, GEMM, type, 5, 70);
        check_extensions(h, type);
        for (const char *const *name = tsri_kernel_names[0] + LEVEL1_KERNELS; *name; name++)
            if (!stand_in_calls(*name)) fail_msg("%s has not run in type %c", *name, "sdcz"[type]);
    }
    assert_ok(tsr_destroy(h));
}

/* Splits, cells and saved borders, each member in its own part of a workspace of the exact size. */
TEST(batches_of_level_2_share_the_workspace) {
    tsr_handle h = new_handle(0);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_batch(h, SYMV, type, 140, 3);
        check_batch(h, TRMV, type, 140, 3);
        check_batch(h, TBMV, type, 1100, 3);
        if (type == TYPE_S) check_batch(h, GEMV, type, 530, 2);
        assert_int_equal(stand_in_calls("finish_matvec"), type == TYPE_S ? 3 : 2);
        assert_int_equal(stand_in_calls("save_borders"), 1);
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
        check(h, c);
    }
    assert_ok(tsr_destroy(h));
}

TEST(the_widest_tiles_split_their_terms_too) {
    tsr_handle h = new_handle(0);
    for (enum type type = 0; type < TYPES; type++) {
        struct test_case c = plain_case(is_complex(type) ? HEMM : SYMM, type, 520);
        c.side = type % 2;
        c.uplo = type / 2;
        int64_t *width = c.side == TSR_LEFT ? &c.n : &c.m;
        *width = is_complex(type) ? 65 : 129;
        stand_in_forget_calls();
        check(h, c);
        assert_int_equal(stand_in_calls("multiply_wide_regions"), 1);
        assert_int_equal(stand_in_calls("finish_matmul"), 1);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(batches_of_level_2_share_the_workspace),
        CUDA_TEST(cells_grow_with_the_matrix),
        CUDA_TEST(the_widest_tiles_split_their_terms_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
