/* Each way through the dense kernels of level 2, which a sample of the suites might not meet. */
#include "fixture.h"
#include "harness/draw.h"

enum { AS_AN_H100, ONE_MULTIPROCESSOR, THREE_BLOCKS };

struct shape_to_try {
    enum routine routine;
    int device;
    int64_t m, n, k, trans;
    const char *kernel;
    int launches; /* in all */
};

/* The flags, the strides and the order of threads vary with the turn. */
static void check(const struct shape_to_try *s, enum type type, int turn) {
    struct test_case c = plain_case(s->routine, type, s->n);
    if (c.routine == SBMV && is_complex(type)) c.routine = HBMV;
    if (c.routine == SPMV && is_complex(type)) c.routine = HPMV;
    if (c.routine == SYR2 && is_complex(type)) c.routine = HER2;
    if (c.routine == GER && is_complex(type)) c.routine = GERC;
    uint64_t random = c.seed = (int64_t)(hash_pair(s->n, turn) % 1000);
    set_flags(&c, turn + type);
    if (traits_of(&c)->general) c.trans = s->trans;
    c.m = s->m;
    c.k = s->k;
    c.kl = s->k / 3;
    c.ku = s->k - c.kl;
    c.data = DATA_INTEGERS;
    c.device_scalars = takes(&c, 'a') && turn % 2;
    if (turn % 2) draw_strides(&c, &random);

    stand_in_machine()->order = (turn + type) % ORDERS;
    tsr_handle h = new_handle(s->device);
    struct product p;
    product_init(&p, h, c);
    stand_in_forget_calls();
    assert_ok(call_library(&p.call));
    assert_true(stand_in_calls(s->kernel) > 0);
    assert_int_equal(stand_in_calls("cuLaunchKernel"), s->launches);
    assert_right(&p);
    product_free(&p);
    assert_ok(tsr_destroy(h));
}

static void check_all(const struct shape_to_try *shapes, int count) {
    for (int i = 0; i < count; i++)
        for (enum type type = 0; type < TYPES; type++)
            for (int turn = 0; turn < 2; turn++) check(&shapes[i], type, 5 * turn + 2 * i);
}

TEST(general_products_take_one_launch_or_two_if_they_have_few_outputs) {
    static const struct shape_to_try shapes[] = {
        {GEMV, AS_AN_H100, 3, 9000, 0, TSR_NO_TRANS, "multiply_general", 2},
        {GEMV, AS_AN_H100, 9000, 3, 0, TSR_CONJ_TRANS, "multiply_transposed", 2},
        {GEMV, THREE_BLOCKS, 2100, 7, 0, TSR_NO_TRANS, "multiply_general", 1},
        {GEMV, THREE_BLOCKS, 2, 2100, 0, TSR_TRANS, "multiply_transposed", 1},
        {GEMV, THREE_BLOCKS, 601, 70, 0, TSR_NO_TRANS, "multiply_general", 1},
        {GEMV, THREE_BLOCKS, 132, 301, 0, TSR_TRANS, "multiply_transposed", 1},
        {GEMV, ONE_MULTIPROCESSOR, 70, 803, 0, TSR_TRANS, "multiply_transposed", 1},
    };
    check_all(shapes, COUNT(shapes));
}

TEST(wide_general_bands_go_by_crews) {
    static const struct shape_to_try shapes[] = {
        {GBMV, AS_AN_H100, 610, 700, 520, TSR_NO_TRANS, "multiply_general", 1},
        {GBMV, AS_AN_H100, 300, 400, 40, TSR_TRANS, "multiply_transposed", 1},
        {GBMV, AS_AN_H100, 3, 400, 9, TSR_CONJ_TRANS, "multiply_transposed", 1},
        {GBMV, AS_AN_H100, 9000, 11, 26000, TSR_TRANS, "multiply_transposed", 2},
    };
    check_all(shapes, COUNT(shapes));
}

/* Its three crews would fill a wave of blocks as they are. */
TEST(long_products_are_split_into_several_waves) {
    const struct shape_to_try s = {GEMV,         ONE_MULTIPROCESSOR, 40, 2100, 0,
                                   TSR_NO_TRANS, "finish_matvec",    2};
    check(&s, TYPE_Z, 0);
    const struct shape_to_try band = {GBMV,         ONE_MULTIPROCESSOR, 40, 1100, 1600,
                                      TSR_NO_TRANS, "finish_matvec",    2};
    check(&band, TYPE_Z, 0);
}

TEST(triangles_and_symmetric_matrices_take_two_launches) {
    static const struct shape_to_try shapes[] = {
        {SPMV, THREE_BLOCKS, 0, 270, 0, 0, "multiply_cells", 2},
        {TPMV, AS_AN_H100, 0, 270, 0, 0, "multiply_cells", 2},
        {TBMV, AS_AN_H100, 0, 700, 130, 0, "multiply_cells", 2},
        {SBMV, AS_AN_H100, 0, 4300, 70, 0, "multiply_cells", 2},
    };
    check_all(shapes, COUNT(shapes));
}

TEST(small_symmetric_matrices_take_one_launch) {
    static const struct shape_to_try shapes[] = {
        {SYMV, AS_AN_H100, 0, 531, 0, 0, "multiply_strips", 1},
        {SPMV, AS_AN_H100, 0, 75, 0, 0, "multiply_strips", 1},
        {SBMV, AS_AN_H100, 0, 150, 41, 0, "multiply_strips", 1},
    };
    check_all(shapes, COUNT(shapes));
}

TEST(rank_updates_take_one_launch) {
    static const struct shape_to_try shapes[] = {
        {GER, THREE_BLOCKS, 3100, 3, 0, 0, "update_patches", 1},
        {GER, THREE_BLOCKS, 3, 3100, 0, 0, "update_patches", 1},
        {SYR2, THREE_BLOCKS, 0, 140, 0, 0, "update_patches", 1},
        {SPR, THREE_BLOCKS, 0, 140, 0, 0, "update_patches", 1},
    };
    check_all(shapes, COUNT(shapes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(general_products_take_one_launch_or_two_if_they_have_few_outputs),
        CUDA_TEST(wide_general_bands_go_by_crews),
        CUDA_TEST(long_products_are_split_into_several_waves),
        CUDA_TEST(triangles_and_symmetric_matrices_take_two_launches),
        CUDA_TEST(small_symmetric_matrices_take_one_launch),
        CUDA_TEST(rank_updates_take_one_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
