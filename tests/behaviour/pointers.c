/* What only the native entrance refuses: null pointers, extents that overflow, and overlaps. */
#include "faults.h"
#include "process.h"
#include "samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The message must start with the routine and then `name`. */
static void expect_named_refusal(const struct small_call *small, const char *name,
                                 const char *cause) {
    char symbol[SYMBOL_SIZE], start[64];
    call_symbol(&small->call, symbol);
    snprintf(start, sizeof start, "%s: %s ", symbol, name);
    if (call_library(&small->call) != TSR_INVALID_ARGUMENT)
        fail_msg("%s%s: accepted", start, cause);
    if (strncmp(tsr_last_error(), start, strlen(start)) != 0 || !strstr(tsr_last_error(), cause))
        fail_msg("\"%s\" should be like \"%s%s\"", tsr_last_error(), start, cause);
    assert_true(is_untouched(small));
}

static void expect_refusal(const struct small_call *small, enum role role, const char *cause) {
    const struct test_case c = plain_case(small->call.routine, small->call.type, 0);
    expect_named_refusal(small, (const char[]){operand_name(&c, role), '\0'}, cause);
}

static void try_null_pointers(const struct test_case *c) {
    struct small_call small;
    for (enum role role = 0; role < ROLES; role++) {
        if (role != ROLE_OUT && !is_separate_input(c, role)) continue;
        small_call_init(&small, c);
        small.call.operand[role] = NULL;
        expect_refusal(&small, role, "null");
    }
    small_call_init(&small, c);
    small.call.beta = NULL;
    if (takes(c, 'b')) expect_named_refusal(&small, "beta", "null");
    small.call.alpha = NULL;
    if (takes(c, 'a')) expect_named_refusal(&small, "alpha", "null");
}

TEST(null_pointer_that_would_be_used_is_refused) { for_each_native_routine(try_null_pointers); }

static void expect_success_without_operands(const struct test_case *c) {
    struct scalars scalars;
    const struct call without_operands = call_of(c, &scalars);
    assert_int_equal(call_library(&without_operands), TSR_SUCCESS);
}

static void try_empty_call(const struct test_case *c) {
    for (int empty_rows = 0; empty_rows <= takes(c, 'm'); empty_rows++) {
        struct test_case empty = *c;
        *(empty_rows ? &empty.m : &empty.n) = 0;
        expect_success_without_operands(&empty);
    }
}

TEST(empty_call_needs_no_operands) { for_each_entrance(try_empty_call); }

static void try_unchanged_output(const struct test_case *c) {
    if (traits_of(c)->triangular || traits_of(c)->into) return;
    struct test_case unchanged = *c;
    unchanged.alpha = SCALAR_ZERO;
    unchanged.beta = SCALAR_ONE;
    expect_success_without_operands(&unchanged);
    unchanged.alpha = SCALAR_ANY;
    unchanged.k = 0;
    if (traits_of(c)->level3 && takes(c, 'k')) expect_success_without_operands(&unchanged);
}

TEST(alpha_or_k_0_with_beta_1_touches_nothing) { for_each_entrance(try_unchanged_output); }

static void try_huge_strides(const struct test_case *c) {
    /* The first overflows only when counted in bytes, and the second wraps round to 0. */
    const int64_t strides[] = {INT64_C(1) << 60, INT64_C(1) << 62, INT64_MAX, -(INT64_C(1) << 60),
                               INT64_MIN};
    struct test_case deeper = *c;
    deeper.k = 3;
    struct small_call small;
    for (enum role role = 0; role < ROLES; role++) {
        if ((role != ROLE_OUT && !is_separate_input(c, role)) || !has_stride(c, role)) continue;
        for (int i = 0; i < COUNT(strides); i++) {
            if (strides[i] < 0 && is_matrix(c, role)) continue;
            small_call_init(&small, &deeper);
            small.call.stride[role] = strides[i];
            expect_refusal(&small, role, "63 bits");
        }
    }
}

static void try_huge_sizes(const struct test_case *c) {
    const int64_t sizes[] = {INT64_C(1) << 32, INT64_MAX - 1};
    for (int i = 0; i < COUNT(sizes); i++) {
        struct small_call small;
        small_call_init(&small, c);
        small.call.m = small.call.n = small.call.k = sizes[i];
        for (enum role role = 0; role < ROLES; role++)
            if (is_matrix(c, role)) small.call.stride[role] = sizes[i] + 1;
        assert_int_equal(call_library(&small.call), TSR_INVALID_ARGUMENT);
        assert_non_null(strstr(tsr_last_error(), "63 bits"));
        assert_true(is_untouched(&small));
    }
}

TEST(extent_beyond_63_bits_is_refused) {
    for_each_native_routine(try_huge_strides);
    for_each_native_routine(try_huge_sizes);
}

TEST(band_too_wide_to_count_is_refused) {
    float a = 1, y = 1;
    assert_int_equal(tsr_sgbmv(NULL, TSR_NO_TRANS, 1, 1, INT64_MAX, INT64_MAX, &a, &a, INT64_MAX,
                               &a, 1, &a, &y, 1),
                     TSR_INVALID_ARGUMENT);
    assert_string_equal(tsr_last_error(), "tsr_sgbmv: lda is 9223372036854775807, must be at least "
                                          "kl + ku + 1 = 18446744073709551615");
}

static void try_one_element(const struct test_case *c) {
    struct test_case single = *c;
    single.m = single.n = 1;
    single.k = traits_of(c)->level3;
    single.kl = single.ku = 0;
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
            expect_refusal(&small, ROLE_OUT, "overlaps");
        else if (call_library(call) != TSR_SUCCESS)
            fail_msg("%s, at a distance of %d bytes", tsr_last_error(), (int)distance);
    }
}

static void try_overlapping_vectors(const struct test_case *c) {
    if (traits_of(c)->level3) return;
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
    const int64_t elements[] = {offset_of(&a, 0, 0), offset_of(&a, 2, 1),
                                offset_of(&a, a.rows - 1, a.rows - 1)};
    for (int i = 0; i < COUNT(elements); i++) {
        struct small_call small;
        small_call_init(&small, c);
        small.call.operand[ROLE_OUT] = small.arrays[ROLE_A] + elements[i] * element_bytes(c->type);
        expect_refusal(&small, ROLE_OUT, "overlaps a");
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

/* B and C are 3 by 2. */
static bool share_an_element(int64_t distance, int64_t ldb, int64_t ldc) {
    for (int b = 0; b < 6; b++)
        for (int c = 0; c < 6; c++)
            if (b % 3 + b / 3 * ldb == distance + c % 3 + c / 3 * ldc) return true;
    return false;
}

TEST(trmm_refuses_an_output_exactly_if_it_is_partly_b) {
    const double one = 1, a[9] = {0};
    double array[64] = {0}, *b = array + 24;
    for (int64_t ldb = 3; ldb < 11; ldb++) {
        for (int64_t ldc = 3; ldc < 11; ldc++) {
            for (int64_t distance = -16; distance <= 16; distance++) {
                const bool in_place = distance == 0 && ldb == ldc;
                assert_int_equal(tsr_dtrmm(NULL, TSR_LEFT, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, 3, 2,
                                           &one, a, 3, b, ldb, b + distance, ldc),
                                 !in_place && share_an_element(distance, ldb, ldc)
                                     ? TSR_INVALID_ARGUMENT
                                     : TSR_SUCCESS);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_pointer_that_would_be_used_is_refused),
        cmocka_unit_test(empty_call_needs_no_operands),
        cmocka_unit_test(alpha_or_k_0_with_beta_1_touches_nothing),
        cmocka_unit_test(extent_beyond_63_bits_is_refused),
        cmocka_unit_test(band_too_wide_to_count_is_refused),
        cmocka_unit_test(any_stride_suits_a_single_element),
        cmocka_unit_test(output_is_refused_exactly_if_it_shares_a_byte_with_a_vector),
        cmocka_unit_test(output_inside_the_matrix_is_refused),
        cmocka_unit_test(output_may_interleave_with_its_input),
        cmocka_unit_test(trmm_refuses_an_output_exactly_if_it_is_partly_b),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
