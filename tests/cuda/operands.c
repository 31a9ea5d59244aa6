/* What a product on the device asks of its operands and scalars, and which of them it reads. */
#include "fixture.h"

#include <string.h>

static void assert_refused(const struct call *call, const char *reason) {
    stand_in_forget_calls();
    assert_status(call_library(call), TSR_INVALID_ARGUMENT, NULL);
    if (!strstr(tsr_last_error(), reason))
        fail_msg("\"%s\" lacks \"%s\"", tsr_last_error(), reason);
    assert_int_equal(stand_in_calls("cu"), 0);
}

static void check_null_operands(struct test_case c) {
    if (traits_of(&c)->triangular) return;
    c.alpha = c.beta = SCALAR_ZERO;
    for (c.device_scalars = 0; c.device_scalars < 2; c.device_scalars++) {
        tsr_handle h = new_handle(0);
        struct product p;
        product_init(&p, h, c);
        for (enum role role = 0; role < ROLE_OUT; role++) {
            if (is_separate_input(&c, role)) p.call.operand[role] = NULL;
        }
        assert_ok(call_library(&p.call));
        assert_right(&p);
        product_free(&p);
        assert_ok(tsr_destroy(h));
    }
}

TEST(unread_operands_may_be_null) { for_each_sample(check_null_operands); }

/* The result must be that of an alpha of 0, though the device holds another. */
static void check_null_with_factor(struct test_case c) {
    if (traits_of(&c)->triangular) return;
    c.alpha = SCALAR_ZERO;
    c.device_scalars = true;
    tsr_handle h = new_handle(0);
    void *two = new_memory(h, sizeof(double[2]));
    const float as_floats[4] = {2};
    const double as_doubles[2] = {2};
    const void *value = is_single(c.type) ? (const void *)as_floats : as_doubles;
    assert_ok(tsr_upload(h, two, value, sizeof as_doubles));
    for (enum role role = ROLE_A; role <= ROLE_X; role++) {
        if (!is_separate_input(&c, role)) continue;
        struct product p;
        product_init(&p, h, c);
        p.call.alpha = two;
        p.call.operand[role] = NULL;
        assert_ok(call_library(&p.call));
        assert_right(&p);
        product_free(&p);
    }
    assert_ok(tsr_free(h, two));
    assert_ok(tsr_destroy(h));
}

TEST(a_null_input_makes_alpha_on_the_device_count_as_zero) {
    for_each_sample(check_null_with_factor);
}

static void check_zero_scalars(struct test_case c) {
    if (traits_of(&c)->triangular) return;
    tsr_handle h = new_handle(0);
    for (int choice = 0; choice < 2 * 3 * 3; choice++) {
        c.device_scalars = choice % 2;
        c.alpha = choice / 2 % 3;
        c.beta = choice / 6;
        struct product p;
        product_init(&p, h, c);
        assert_ok(call_library(&p.call));
        assert_right(&p);
        product_free(&p);
    }
    assert_ok(tsr_destroy(h));
}

TEST(a_zero_scalar_makes_nan_vanish) { for_each_sample(check_zero_scalars); }

/* One graph, recorded while the scalars are NaN, computes with what they are later. */
TEST(device_scalars_are_read_when_the_call_runs) {
    tsr_handle h = new_handle(0);
    CUstream stream = stand_in_new_stream();
    assert_ok(tsr_set_stream(h, stream));
    struct test_case c = plain_case(SYMM, TYPE_D, 9);
    c.device_scalars = true;
    struct product p;
    product_init(&p, h, c);
    double *scalars = new_memory(h, 2 * sizeof *scalars);
    p.call.alpha = scalars;
    p.call.beta = scalars + 1;
    stand_in_begin_capture(stream);
    assert_ok(call_library(&p.call));
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);

    const double values[] = {alpha_value(&c).re, beta_value(&c).re};
    assert_ok(tsr_upload(h, scalars, values, sizeof values));
    stand_in_launch_graph(stream);
    assert_right(&p);
    assert_ok(tsr_free(h, scalars));
    product_free(&p);
    assert_ok(tsr_destroy(h));
    stand_in_free_stream(stream);
}

static void check_misaligned(struct test_case c) {
    tsr_handle h = new_handle(0);
    c.type = is_single(c.type) ? TYPE_C : TYPE_Z; /* a misaligned real is not valid C */
    const int64_t half = element_bytes(c.type) / 2;
    c.device_scalars = !traits_of(&c)->triangular;
    struct product p;
    product_init(&p, h, c);
    for (enum role role = 0; role < ROLES; role++) {
        if (!p.memory[role]) continue;
        struct call call = p.call;
        call.operand[role] = (char *)call.operand[role] + half;
        assert_refused(&call, " is misaligned, must be aligned to ");
    }
    if (c.device_scalars) {
        struct call call = p.call;
        call.beta = (const char *)call.beta + half;
        if (takes(&c, 'b')) assert_refused(&call, ": beta is misaligned");
        call.alpha = call.beta;
        assert_refused(&call, ": alpha is misaligned");
    }
    product_free(&p);
    assert_ok(tsr_destroy(h));
}

TEST(a_misaligned_operand_is_refused) { for_each_sample(check_misaligned); }

static void check_arguments(struct test_case c) {
    tsr_handle h = new_handle(0);
    struct product p;
    product_init(&p, h, c);
    struct call call = p.call;
    call.stride[is_update(&c) && !traits_of(&c)->level3 ? ROLE_OUT : ROLE_A] = 0;
    assert_refused(&call, ": lda is 0, must be at least ");
    if (traits_of(&c)->into) {
        call = p.call;
        call.operand[ROLE_OUT] = call.operand[ROLE_X];
        assert_refused(&call, " overlaps x");
    }
    call = p.call;
    call.n = 0;
    memset(call.operand, 0, sizeof call.operand);
    assert_ok(call_library(&call));
    assert_int_equal(stand_in_calls("cu"), 0);
    product_free(&p);
    assert_ok(tsr_destroy(h));
}

TEST(refusals_and_quick_returns_never_reach_the_driver) { for_each_sample(check_arguments); }

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(unread_operands_may_be_null),
        CUDA_TEST(a_null_input_makes_alpha_on_the_device_count_as_zero),
        CUDA_TEST(a_zero_scalar_makes_nan_vanish),
        CUDA_TEST(device_scalars_are_read_when_the_call_runs),
        CUDA_TEST(a_misaligned_operand_is_refused),
        CUDA_TEST(refusals_and_quick_returns_never_reach_the_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
