/* Each bad flag, size and stride, through each entrance. This program has its own error handlers,
 * which must win over the library's. */
#include "harness/standard_blas.h"
#include "process.h"
#include "samples.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct {
    int calls, number, row_major;
    char name[SYMBOL_SIZE];
} reported;

void xerbla_(const char *name, const int *number, size_t name_length) {
    reported.calls++;
    reported.number = *number;
    snprintf(reported.name, sizeof reported.name, "%.*s", (int)name_length, name);
}

void cblas_xerbla(int number, const char *name, __attribute__((unused)) const char *format, ...) {
    reported.calls++;
    reported.number = number;
    reported.row_major = RowMajorStrg;
    snprintf(reported.name, sizeof reported.name, "%s", name);
}

/* number is the argument's place in the reference's Fortran call, and 0 for CBLAS's order. */
struct fault {
    const char *name;
    int number;
    int64_t *argument, value;
};

enum { MOST_FAULTS = 10 };

/* Lists the ways to break a call whose leading dimensions are the least allowed. */
static int list_faults(struct call *call, struct fault *faults) {
    const struct routine_traits *traits = &routine_traits[call->routine];
    int64_t *stride = call->stride;
    struct fault *next = faults;
    int number = 0;
    if (call->entrance >= CBLAS_COLUMNS)
        *next++ = (struct fault){"order", 0, &call->order, BAD_FLAG};
    if (traits->level3) *next++ = (struct fault){"side", ++number, &call->side, BAD_FLAG};
    *next++ = (struct fault){"uplo", ++number, &call->uplo, BAD_FLAG};
    if (traits->level3) {
        const bool by_rows = call->entrance == CBLAS_ROWS;
        *next++ = (struct fault){"m", by_rows ? 4 : 3, &call->m, -1};
        *next++ = (struct fault){"n", by_rows ? 3 : 4, &call->n, -1};
        *next++ = (struct fault){"lda", 7, &stride[ROLE_A], stride[ROLE_A] - 1};
        *next++ = (struct fault){"ldb", 9, &stride[ROLE_X], stride[ROLE_X] - 1};
        *next++ = (struct fault){"ldc", 12, &stride[ROLE_OUT], stride[ROLE_OUT] - 1};
    } else if (traits->triangular) {
        const int shift = traits->storage != FULL;
        *next++ = (struct fault){"trans", 2, &call->trans, BAD_FLAG};
        *next++ = (struct fault){"diag", 3, &call->diag, BAD_FLAG};
        *next++ = (struct fault){"n", 4, &call->n, -1};
        if (shift) *next++ = (struct fault){"k", 5, &call->k, -1};
        *next++ = (struct fault){"lda", 6 + shift, &stride[ROLE_A], stride[ROLE_A] - 1};
        *next++ = (struct fault){"incx", 8 + shift, &stride[traits->into ? ROLE_X : ROLE_OUT], 0};
        if (traits->into) *next++ = (struct fault){"incy", 10 + shift, &stride[ROLE_OUT], 0};
    } else {
        *next++ = (struct fault){"n", 2, &call->n, -1};
        *next++ = (struct fault){"lda", 5, &stride[ROLE_A], stride[ROLE_A] - 1};
        *next++ = (struct fault){"incx", 7, &stride[ROLE_X], 0};
        *next++ = (struct fault){"incy", 10, &stride[traits->into ? ROLE_Y : ROLE_OUT], 0};
        if (traits->into) *next++ = (struct fault){"incz", 12, &stride[ROLE_OUT], 0};
    }
    return (int)(next - faults);
}

static void expect_message(const char *symbol, const struct fault *fault) {
    char start[80];
    snprintf(start, sizeof start, "%s: %s is %" PRId64 ", must ", symbol, fault->name,
             fault->value);
    if (strncmp(tsr_last_error(), start, strlen(start)) != 0)
        fail_msg("\"%s\" should start with \"%s\"", tsr_last_error(), start);
}

static void expect_handler_call(const struct call *call, const char *symbol,
                                const struct fault *fault) {
    const bool fortran = call->entrance == FORTRAN;
    char name[SYMBOL_SIZE] = {0};
    for (int i = 0; symbol[i]; i++) name[i] = (char)(fortran ? toupper(symbol[i]) : symbol[i]);
    if (fortran) name[5] = ' ';
    if (reported.calls != 1 || reported.number != fault->number + !fortran)
        fail_msg("%s with a bad %s: %d reports, of argument %d", symbol, fault->name,
                 reported.calls, reported.number);
    assert_string_equal(reported.name, name);
    assert_int_equal(reported.row_major, call->order == 1);
}

static void expect_refusal(struct small_call *small, const struct fault *fault) {
    char symbol[SYMBOL_SIZE];
    call_symbol(&small->call, symbol);
    memset(&reported, 0, sizeof reported);
    const tsr_status status = call_library(&small->call);
    assert_true(is_untouched(small));
    if (small->call.entrance == NATIVE) {
        assert_int_equal(status, TSR_INVALID_ARGUMENT);
        assert_int_equal(reported.calls, 0);
        expect_message(symbol, fault);
    } else {
        expect_handler_call(&small->call, symbol, fault);
    }
}

/* Each fault alone, and each pair, of which the earlier argument must be the one reported. */
static void try_faults(const struct test_case *c) {
    struct small_call small;
    struct fault faults[MOST_FAULTS];
    small_call_init(&small, c);
    const struct call valid = small.call;
    const int count = list_faults(&small.call, faults);
    for (const struct fault *one = faults; one < faults + count; one++) {
        for (const struct fault *other = one; other < faults + count; other++) {
            small.call = valid;
            *one->argument = one->value;
            *other->argument = other->value;
            expect_refusal(&small, one->number < other->number ? one : other);
        }
    }
}

static void try_on_both_sides(const struct test_case *c) {
    struct test_case right = *c;
    right.side = TSR_RIGHT;
    right.uplo = TSR_UPPER;
    try_faults(c);
    try_faults(&right);
}

TEST(first_bad_argument_is_reported_and_nothing_written) { for_each_entrance(try_on_both_sides); }

static void try_with_nothing_to_do(const struct test_case *c) {
    struct test_case empty = *c, unchanged = *c;
    empty.m = empty.n = 0;
    unchanged.alpha = SCALAR_ZERO;
    unchanged.beta = SCALAR_ONE;
    try_faults(&empty);
    try_faults(&unchanged);
}

TEST(arguments_are_checked_before_a_quick_return) { for_each_entrance(try_with_nothing_to_do); }

static void make_valid_call(const struct test_case *c) {
    enum { MARK = 77 };
    struct small_call small;
    small_call_init(&small, c);
    reported.calls = 0;
    RowMajorStrg = MARK;
    assert_int_equal(call_library(&small.call), TSR_SUCCESS);
    assert_int_equal(reported.calls, 0);
    assert_int_equal(RowMajorStrg, MARK);
    assert_false(is_untouched(&small));
    RowMajorStrg = 0;
}

TEST(valid_call_reports_nothing_and_leaves_the_global_alone) { for_each_entrance(make_valid_call); }

static void try_letters(const struct test_case *c) {
    if (c->entrance != FORTRAN) return;
    for (int flags = 0; flags < 12; flags++) {
        struct test_case flagged = *c;
        flagged.uplo = flags % 2;
        flagged.side = flagged.diag = flags / 2 % 2;
        flagged.trans = flags / 4;
        struct small_call capitals, lower_case;
        small_call_init(&capitals, &flagged);
        small_call_init(&lower_case, &flagged);
        capitals.call.lower_case = false;
        lower_case.call.lower_case = true;
        reported.calls = 0;
        call_library(&capitals.call);
        call_library(&lower_case.call);
        assert_int_equal(reported.calls, 0);
        assert_memory_equal(capitals.arrays, lower_case.arrays, sizeof capitals.arrays);
    }
}

TEST(option_letters_work_in_either_case) { for_each_entrance(try_letters); }

TEST(no_other_byte_passes_for_an_option_letter) {
    const int one = 1;
    const float a = 1;
    for (int byte = 0; byte < 256; byte++) {
        const char letter = (char)byte;
        float x = 1;
        reported.calls = 0;
        strmv_(&letter, "N", "N", &one, &a, &one, &x, &one);
        strmv_("L", &letter, "N", &one, &a, &one, &x, &one);
        strmv_("L", "N", &letter, &one, &a, &one, &x, &one);
        assert_int_equal(reported.calls, !memchr("LUlu", byte, 4) + !memchr("NTCntc", byte, 6) +
                                             !memchr("NUnu", byte, 4));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_bad_argument_is_reported_and_nothing_written),
        cmocka_unit_test(arguments_are_checked_before_a_quick_return),
        cmocka_unit_test(valid_call_reports_nothing_and_leaves_the_global_alone),
        cmocka_unit_test(option_letters_work_in_either_case),
        cmocka_unit_test(no_other_byte_passes_for_an_option_letter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
