/* What a sample of cases cannot be trusted to meet: every kernel on a grid of one block, each size
 * of crew, the edge of shared memory, and refusals. */
#include "cuda/family_checks.h"
#include "factors/family.h"

enum { LEAST_SHARED_MEMORY = 2 }; /* the stand-in's device with 99 KiB */

static void check(tsr_handle h, struct factor_case c) {
    const struct verdict verdict = try_factor_case(h, &c);
    if (!passed(&verdict))
        fail_msg("routine %d, type %d, %d by %d: %s", c.routine, c.type, (int)c.m, (int)c.n,
                 verdict.problem);
}

/* With shared memory for only a few numbers, even a small member is worked on where it lies. */
static tsr_handle new_handle_without_room(void) {
    stand_in_machine()->devices[LEAST_SHARED_MEMORY].most_shared_bytes = 64;
    return new_handle_of_one_block(LEAST_SHARED_MEMORY);
}

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    tsr_handle staging = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    tsr_handle in_place = new_handle_without_room();
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        for (enum factor_routine routine = 0; routine < FACTOR_ROUTINES; routine++) {
            check(staging, plain_factor_case(routine, type, 7, 6, 2, 35));
            check(in_place, plain_factor_case(routine, type, 7, 6, 2, 2));
        }
        assert_module_has_run("factors", type);
        assert_module_has_run("large_factors", type);
    }
    assert_ok(tsr_destroy(staging));
    assert_ok(tsr_destroy(in_place));
}

TEST(members_in_global_memory_take_every_flag) {
    tsr_handle h = new_handle_without_room();
    for (enum factor_routine routine = 0; routine < FACTOR_ROUTINES; routine++) {
        for (int flags = 0; flags < 4; flags++) {
            const bool is_wide = flags / 2;
            struct factor_case c =
                plain_factor_case(routine, TYPE_C, is_wide ? 10 : 13, is_wide ? 13 : 10, 3, 1);
            c.trans = flags % 2 ? TSR_CONJ_TRANS : TSR_NO_TRANS;
            c.uplo = flags % 2;
            c.is_listed = is_wide;
            c.pad = flags;
            check(h, c);
        }
    }
    assert_ok(tsr_destroy(h));
}

/* In z, these orders take crews of 1, 2, 4 and so on up to a block. */
TEST(crews_of_every_size) {
    static const int64_t orders[] = {1, 2, 4, 8, 14, 21, 30, 43, 50};
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int i = 0; i < COUNT(orders); i++) {
        check(h, plain_factor_case(GETRF, TYPE_Z, orders[i], orders[i], 0, 3));
        check(h, plain_factor_case(GELS, TYPE_Z, orders[i], orders[i], 1, 3));
    }
    assert_ok(tsr_destroy(h));
}

/* 99 KiB hold 6,336 numbers in z. Order 79 takes 79 * 79 and 20 more, and order 80 takes 81 * 80.
 */
TEST(a_member_is_staged_if_it_fits) {
    tsr_handle h = new_handle(LEAST_SHARED_MEMORY);
    for (int64_t n = 79; n <= 80; n++) {
        stand_in_forget_calls();
        check(h, plain_factor_case(GETRF, TYPE_Z, n, n, 0, 1));
        assert_int_equal(stand_in_calls("getrf_staged"), n == 79);
        assert_int_equal(stand_in_calls("getrf_large"), n == 80);
    }
    assert_ok(tsr_destroy(h));
}

#define assert_refused(call, message) assert_status(call, TSR_INVALID_ARGUMENT, message)

TEST(bad_flags_and_sizes_are_named) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    int32_t *ipiv = new_memory(h, 64);
    stand_in_forget_calls();
    assert_refused(tsr_sgetrf_batched(h, -1, 2, NULL, 2, NULL, NULL, 1),
                   "tsr_sgetrf_batched: m is -1, must be at least 0");
    assert_refused(tsr_sgetrf_batched(h, 3, 2, NULL, 2, NULL, NULL, 0),
                   "tsr_sgetrf_batched: lda is 2, must be at least m = 3");
    assert_refused(tsr_sgetrf_batched(h, 1L << 31, 1, NULL, 1L << 31, ipiv, NULL, 1),
                   "tsr_sgetrf_batched: m is 2147483648, must fit in a pivot's 32 bits");
    assert_refused(tsr_dgetrs_batched(h, 3, 2, 1, NULL, 2, NULL, NULL, 2, NULL, 1),
                   "tsr_dgetrs_batched: trans is 3, must be ...");
    assert_refused(tsr_dgetrs_batched(h, TSR_TRANS, 2, -1, NULL, 2, NULL, NULL, 2, NULL, 1),
                   "tsr_dgetrs_batched: nrhs is -1, must be at least 0");
    assert_refused(tsr_cgetri_batched(h, 2, NULL, 2, NULL, NULL, 1, NULL, 1),
                   "tsr_cgetri_batched: ldc is 1, must be at least n = 2");
    assert_refused(tsr_zpotrf_batched(h, 2, 2, NULL, 2, NULL, 1),
                   "tsr_zpotrf_batched: uplo is 2, must be ...");
    assert_refused(tsr_zpotrf_batched(h, TSR_LOWER, -2, NULL, 2, NULL, 1),
                   "tsr_zpotrf_batched: n is -2, must be at least 0");
    assert_refused(tsr_spotrs_batched(h, TSR_LOWER, 2, 1, NULL, 2, NULL, 1, NULL, 1),
                   "tsr_spotrs_batched: ldb is 1, must be at least n = 2");
    assert_refused(tsr_sgeqrf_batched(h, 2, 2, NULL, 2, NULL, NULL, -1),
                   "tsr_sgeqrf_batched: count is -1, must be at least 0");
    assert_refused(tsr_sgels_batched(h, TSR_NO_TRANS, 2, 3, 1, NULL, 2, NULL, 2, NULL, 1),
                   "tsr_sgels_batched: ldb is 2, must be at least max(m, n) = 3");
    assert_refused(tsr_cgels_batched(h, TSR_TRANS, 2, 2, 1, NULL, 2, NULL, 2, NULL, 1),
                   "tsr_cgels_batched: trans is TSR_TRANS, must be TSR_NO_TRANS or TSR_CONJ_TRANS");
    assert_ok(tsr_sgetrf_batched(h, 2, 2, NULL, 2, NULL, ipiv, 0));
    assert_int_equal(stand_in_calls("cuLaunchKernel"), 0);
    assert_ok(tsr_free(h, ipiv));
    assert_ok(tsr_destroy(h));
}

TEST(bad_operands_are_named) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    float *a = new_memory(h, 1024);
    int32_t *ipiv = (int32_t *)(a + 128), *askew = (int32_t *)((char *)ipiv + 2);
    void *list = a;
    stand_in_forget_calls();
    assert_refused(tsr_spotrf_batched(h, TSR_LOWER, 2, NULL, 2, NULL, 1),
                   "tsr_spotrf_batched: a is null, must point to memory");
    assert_refused(tsr_sgeqrf_strided_batched(h, 2, 2, a, 2, 4, NULL, 2, NULL, 1),
                   "tsr_sgeqrf_strided_batched: tau is null, must point to memory");
    assert_refused(tsr_sgeqrf_strided_batched(h, 2, 2, a, 2, 4, a + 64, 1, NULL, 2),
                   "tsr_sgeqrf_strided_batched: member 1: stride_tau is 1: its tau overlaps ...");
    assert_refused(tsr_sgetrf_strided_batched(h, 2, 2, a, 2, 3, ipiv, 2, NULL, 2),
                   "tsr_sgetrf_strided_batched: member 1: stride_a is 3: its a overlaps ...");
    assert_refused(tsr_sgetrf_strided_batched(h, 2, 2, a, 2, 4, ipiv, 0, NULL, 2),
                   "tsr_sgetrf_strided_batched: member 1: stride_ipiv is 0: its ipiv overlaps ...");
    assert_refused(tsr_sgetrf_strided_batched(h, 2, 2, a, 2, INT64_MAX, ipiv, 2, NULL, 2),
                   "tsr_sgetrf_strided_batched: stride_a is 9223372036854775807 and count is 2...");
    assert_refused(tsr_sgetrf_strided_batched(h, 2, 2, a, 2, 4, askew, 2, NULL, 1),
                   "tsr_sgetrf_strided_batched: ipiv is misaligned...");
    assert_refused(tsr_sgetrf_strided_batched(h, 2, 2, a, 2, 4, ipiv, 2, askew, 1),
                   "tsr_sgetrf_strided_batched: info is misaligned...");
    assert_refused(tsr_sgetri_strided_batched(h, 2, a, 2, 4, ipiv, 2, a, 2, 4, NULL, 1),
                   "tsr_sgetri_strided_batched: c overlaps a, must share no memory with an input");
    assert_refused(tsr_sgetri_batched(h, 2, list, 2, ipiv, list, 2, NULL, 1),
                   "tsr_sgetri_batched: c is the same list as a...");
    assert_int_equal(stand_in_calls("cuLaunchKernel"), 0);
    assert_ok(tsr_free(h, a));
    assert_ok(tsr_destroy(h));
}

/* A stride of 0 gives every member the same factors: L = I, U = diag(2, 4), and one exchange. */
TEST(members_may_share_their_factors) {
    struct operands {
        float a[4], b[4];
        int32_t ipiv[2];
    } host = {{2, 0, 0, 4}, {4, 2, 12, 10}, {2, 2}};
    tsr_handle h = new_handle(LIKE_AN_H100);
    struct operands *p = new_memory(h, sizeof host);
    assert_ok(tsr_upload(h, p, &host, sizeof host));
    assert_ok(tsr_sgetrs_strided_batched(h, TSR_NO_TRANS, 2, 1, p->a, 2, 0, p->ipiv, 0, p->b, 2, 2,
                                         NULL, 2));
    assert_ok(tsr_download(h, &host, p, sizeof host));
    assert_memory_equal(host.b, ((float[]){1, 1, 5, 3}), sizeof host.b);
    assert_ok(tsr_free(h, p));
    assert_ok(tsr_destroy(h));
}

TEST(the_cpu_looks_into_lists) {
    double a = 4;
    assert_refused(tsr_dpotrf_batched(NULL, TSR_LOWER, 1, (double *[]){&a, NULL}, 1, NULL, 2),
                   "tsr_dpotrf_batched: member 1: a is null, must point to memory");
    assert_true(a == 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(members_in_global_memory_take_every_flag),
        CUDA_TEST(crews_of_every_size),
        CUDA_TEST(a_member_is_staged_if_it_fits),
        CUDA_TEST(bad_flags_and_sizes_are_named),
        CUDA_TEST(bad_operands_are_named),
        CUDA_TEST(members_may_share_their_factors),
        CUDA_TEST(the_cpu_looks_into_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
