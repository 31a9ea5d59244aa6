/* What only the native entrance refuses: null pointers, extents that overflow, and overlaps. */
#include "process.h"
#include "samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *operand_name(const struct test_case *c, enum role role) {
    if (role == ROLE_A) return "a";
    if (traits_of(c)->level3) return role == ROLE_X ? "b" : "c";
    if (role != ROLE_OUT) return role == ROLE_X ? "x" : "y";
    if (traits_of(c)->triangular) return traits_of(c)->into ? "y" : "x";
    return traits_of(c)->into ? "z" : "y";
}

static void expect_refusal(const struct small_call *small, const char *name, const char *cause) {
    char symbol[SYMBOL_SIZE], start[64];
    call_symbol(&small->call, symbol);
    snprintf(start, sizeof start, "%s: %s ", symbol, name);
    if (call_library(&small->call) != TSR_INVALID_ARGUMENT)
        fail_msg("%s%s: accepted", start, cause);
    if (strncmp(tsr_last_error(), start, strlen(start)) != 0 || !strstr(tsr_last_error(), cause))
        fail_msg("\"%s\" should be like \"%s%s\"", tsr_last_error(), start, cause);
    assert_true(is_untouched(small));
}

static void try_null_pointers(const struct test_case *c) {
    struct small_call small;
    for (enum role role = 0; role < ROLES; role++) {
        if (role != ROLE_OUT && !is_separate_input(c, role)) continue;
        small_call_init(&small, c);
        small.call.operand[role] = NULL;
        expect_refusal(&small, operand_name(c, role), "null");
    }
    if (traits_of(c)->triangular) return;
    small_call_init(&small, c);
    small.call.beta = NULL;
    expect_refusal(&small, "beta", "null");
    small.call.alpha = NULL;
    expect_refusal(&small, "alpha", "null");
}

TEST(null_pointer_that_would_be_used_is_refused) { for_each_native_routine(try_null_pointers); }

static void try_empty_call(const struct test_case *c) {
    for (int empty_rows = 0; empty_rows <= traits_of(c)->level3; empty_rows++) {
        struct test_case empty = *c;
        *(empty_rows ? &empty.m : &empty.n) = 0;
        struct scalars scalars;
        const struct call without_operands = call_of(&empty, &scalars);
        assert_int_equal(call_library(&without_operands), TSR_SUCCESS);
    }
}

TEST(empty_call_needs_no_operands) { for_each_entrance(try_empty_call); }

static void try_unchanged_output(const struct test_case *c) {
    if (traits_of(c)->triangular || traits_of(c)->into) return;
    struct test_case unchanged = *c;
    unchanged.alpha = SCALAR_ZERO;
    unchanged.beta = SCALAR_ONE;
    struct scalars scalars;
    const struct call without_operands = call_of(&unchanged, &scalars);
    assert_int_equal(call_library(&without_operands), TSR_SUCCESS);
}

TEST(alpha_0_with_beta_1_touches_nothing) { for_each_entrance(try_unchanged_output); }

static void try_huge_strides(const struct test_case *c) {
    /* The first overflows only when counted in bytes, and the second wraps round to 0. */
    const int64_t strides[] = {INT64_C(1) << 60, INT64_C(1) << 62, INT64_MAX, -(INT64_C(1) << 60),
                               INT64_MIN};
    struct small_call small;
    for (enum role role = 0; role < ROLES; role++) {
        if (role != ROLE_OUT && !is_separate_input(c, role)) continue;
        for (int i = 0; i < COUNT(strides); i++) {
            if (strides[i] < 0 && (role == ROLE_A || traits_of(c)->level3)) continue;
            small_call_init(&small, c);
            small.call.stride[role] = strides[i];
            expect_refusal(&small, operand_name(c, role), "63 bits");
        }
    }
}

static void try_huge_sizes(const struct test_case *c) {
    const int64_t sizes[] = {INT64_C(1) << 32, INT64_MAX - 1};
    for (int i = 0; i < COUNT(sizes); i++) {
        struct small_call small;
        small_call_init(&small, c);
        small.call.m = small.call.n = small.call.k = sizes[i];
        small.call.stride[ROLE_A] = sizes[i] + 1;
        if (traits_of(c)->level3)
            small.call.stride[ROLE_X] = small.call.stride[ROLE_OUT] = sizes[i];
        assert_int_equal(call_library(&small.call), TSR_INVALID_ARGUMENT);
        assert_non_null(strstr(tsr_last_error(), "63 bits"));
        assert_true(is_untouched(&small));
    }
}

TEST(extent_beyond_63_bits_is_refused) {
    for_each_native_routine(try_huge_strides);
    for_each_native_routine(try_huge_sizes);
}

static void try_one_element(const struct test_case *c) {
    struct test_case single = *c;
    single.m = single.n = 1;
    single.k = 0;
    struct small_call unit_strides, huge_strides;
    small_call_init(&unit_strides, &single);
    small_call_init(&huge_strides, &single);
    for (enum role role = 0; role < ROLES; role++) huge_strides.call.stride[role] = INT64_MAX;
    assert_int_equal(call_library(&unit_strides.call), TSR_SUCCESS);
    assert_int_equal(call_library(&huge_strides.call), TSR_SUCCESS);
    assert_memory_equal(unit_strides.arrays, huge_strides.arrays, sizeof unit_strides.arrays);
}

TEST(any_stride_suits_a_single_element) { for_each_native_routine(try_one_element); }

static bool share_a_byte(const struct call *call, enum role input) {
    const int64_t size = element_bytes(call->type);
    const int64_t distance = (char *)call->operand[ROLE_OUT] - (char *)call->operand[input];
    for (int64_t i = 0; i < call->n; i++) {
        for (int64_t j = 0; j < call->n; j++) {
            const int64_t gap =
                distance +
                (i * llabs(call->stride[ROLE_OUT]) - j * llabs(call->stride[input])) * size;
            if (llabs(gap) < size) return true;
        }
    }
    return false;
}

/* Slides the output past an input vector, one real at a time. */
static void slide_output(const struct test_case *c, enum role input, int64_t inc, int64_t out_inc) {
    for (int64_t distance = -208; distance <= 208; distance += real_bytes(c->type)) {
        struct small_call small;
        small_call_init(&small, c);
        struct call *call = &small.call;
        call->stride[input] = inc;
        call->stride[ROLE_OUT] = out_inc;
        call->operand[input] = small.arrays[input] + 256;
        call->operand[ROLE_OUT] = small.arrays[input] + 256 + distance;
        const bool z_is_y = input == ROLE_Y && distance == 0 && inc == out_inc;
        if (share_a_byte(call, input) && !z_is_y)
            expect_refusal(&small, operand_name(c, ROLE_OUT), "overlaps");
        else if (call_library(call) != TSR_SUCCESS)
            fail_msg("%s, at a distance of %d bytes", tsr_last_error(), (int)distance);
    }
}

static void try_overlapping_vectors(const struct test_case *c) {
    const int64_t increments[] = {1, -1, 2, -2, 3};
    for (enum role input = ROLE_X; input <= ROLE_Y && traits_of(c)->into; input++)
        for (int i = 0; i < COUNT(increments) && is_separate_input(c, input); i++)
            for (int j = 0; j < COUNT(increments); j++)
                slide_output(c, input, increments[i], increments[j]);
}

TEST(output_is_refused_exactly_if_it_shares_a_byte_with_a_vector) {
    for_each_native_routine(try_overlapping_vectors);
}

static void try_overlapping_matrix(const struct test_case *c) {
    if (!traits_of(c)->into) return;
    const struct layout a = layout_of(c, ROLE_A);
    const int64_t elements[] = {offset_of(&a, 0, 0), offset_of(&a, 3, 2), offset_of(&a, 4, 4)};
    for (int i = 0; i < COUNT(elements); i++) {
        struct small_call small;
        small_call_init(&small, c);
        small.call.operand[ROLE_OUT] = small.arrays[ROLE_A] + elements[i] * element_bytes(c->type);
        expect_refusal(&small, operand_name(c, ROLE_OUT), "overlaps a");
    }
}

TEST(output_inside_the_matrix_is_refused) { for_each_native_routine(try_overlapping_matrix); }

TEST(output_may_interleave_with_its_input) {
    const double a[] = {1, 2, 0, 3};
    double xy[] = {10, -1, 100, -1};
    assert_int_equal(
        tsr_dtrmv_into(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_NON_UNIT, 2, a, 2, xy, 2, xy + 1, 2),
        TSR_SUCCESS);
    assert_true(xy[0] == 10 && xy[1] == 10 && xy[2] == 100 && xy[3] == 320);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_pointer_that_would_be_used_is_refused),
        cmocka_unit_test(empty_call_needs_no_operands),
        cmocka_unit_test(alpha_0_with_beta_1_touches_nothing),
        cmocka_unit_test(extent_beyond_63_bits_is_refused),
        cmocka_unit_test(any_stride_suits_a_single_element),
        cmocka_unit_test(output_is_refused_exactly_if_it_shares_a_byte_with_a_vector),
        cmocka_unit_test(output_inside_the_matrix_is_refused),
        cmocka_unit_test(output_may_interleave_with_its_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
