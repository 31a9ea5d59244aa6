/* What a call may touch, and special values, for every routine, type, entrance and flag.
 *
 * In each of these cases the harness puts the operands against unreadable pages and at the least
 * alignment, makes the inputs read-only, and fills all that must not be used with NaN. */
#include "harness/suites.h"
#include "process.h"
#include "samples.h"

#include <math.h>

/* What the current test changes in a plain case; its child inherits this. */
static void (*adjust)(struct test_case *c);

/* A sample has each combination of flags at one of the orders. */
static void check_flags_and_sizes(const struct test_case *routine) {
    static const int64_t orders[] = {1, 2, 5, 19, 70};
    const int step = by_effort(1, COUNT(orders), COUNT(orders));
    for (int i = 0; i < COUNT(orders); i++) {
        for (int flags = i % step; flags < ALL_FLAGS; flags += step) {
            struct test_case c = *routine;
            set_flags(&c, i * ALL_FLAGS + flags);
            c.n = orders[i];
            c.seed = i * ALL_FLAGS + flags;
            c.entrance = (flags / step + i) % ENTRANCES;
            if (!case_exists(&c)) c.entrance = NATIVE;
            adjust(&c);
            require_right(&host_target, &c);
        }
    }
}

static void check_each_routine(__attribute__((unused)) const void *unused) {
    for_each_native_routine(check_flags_and_sizes);
}

static void check_everywhere(void (*adjustment)(struct test_case *c)) {
    adjust = adjustment;
    run_silent_child(check_each_routine, NULL);
}

static void leave_gaps(struct test_case *c) {
    c->pad_a = c->pad_b = c->pad_c = 3;
    c->incx = c->incz = 2;
    c->incy = 3;
}

TEST(other_triangle_corners_padding_and_gaps_are_not_used) { check_everywhere(leave_gaps); }

static void go_backwards(struct test_case *c) {
    c->incx = c->incz = -1;
    c->incy = -2;
}

TEST(negative_increments_work) { check_everywhere(go_backwards); }

static void zero_alpha(struct test_case *c) { c->alpha = SCALAR_ZERO; }

TEST(alpha_0_allows_null_inputs) { check_everywhere(zero_alpha); }

static void zero_beta(struct test_case *c) { c->beta = SCALAR_ZERO; }

TEST(beta_0_makes_nan_in_the_output_vanish) { check_everywhere(zero_beta); }

static void zeros_in_a(struct test_case *c) { c->data = DATA_ZERO_A; }
static void zeros_in_x(struct test_case *c) { c->data = DATA_ZERO_X; }

TEST(stored_zero_times_nan_is_nan) {
    check_everywhere(zeros_in_a);
    check_everywhere(zeros_in_x);
}

static void infinities_in_x(struct test_case *c) { c->data = DATA_INF_IN_X; }

TEST(infinity_reaches_only_the_rows_connected_to_it) { check_everywhere(infinities_in_x); }

/* The same rule with the answer written out, so that it does not rest on the oracle alone. */
TEST(structural_zero_differs_from_a_stored_one) {
    const double band[] = {1, 1, 1, 0, 1, 1, 1, NAN}; /* the second subdiagonal element is 0 */
    double x[] = {1, INFINITY, 1, 1};
    assert_int_equal(tsr_dtbmv(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_NON_UNIT, 4, 1, band, 2, x, 1),
                     TSR_SUCCESS);
    assert_true(x[0] == 1 && x[1] == INFINITY && isnan(x[2]) && x[3] == 2);
}

static void graded_values(struct test_case *c) { c->data = DATA_GRADED; }

TEST(clean_input_raises_no_flag_in_spare_lanes) { check_everywhere(graded_values); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_triangle_corners_padding_and_gaps_are_not_used),
        cmocka_unit_test(negative_increments_work),
        cmocka_unit_test(alpha_0_allows_null_inputs),
        cmocka_unit_test(beta_0_makes_nan_in_the_output_vanish),
        cmocka_unit_test(stored_zero_times_nan_is_nan),
        cmocka_unit_test(infinity_reaches_only_the_rows_connected_to_it),
        cmocka_unit_test(structural_zero_differs_from_a_stored_one),
        cmocka_unit_test(clean_input_raises_no_flag_in_spare_lanes),
    };
    clear_settings();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
