/* Each bad flag, size and stride, through each entrance. This program has its own error handlers,
 * which must win over the library's. */
#include "faults.h"
#include "harness/draw.h"
#include "harness/standard_blas.h"
#include "process.h"
#include "samples.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void xerbla_64_(const char *name, const int64_t *number, size_t name_length);
void cblas_xerbla_64(int64_t number, const char *name, const char *format, ...);
void xerbla_array_(const char *name, const int *name_length, const int *number);
void xerbla_array_64_(const char *name, const int64_t *name_length, const int64_t *number);
int lsame_(const char *a, const char *b);
int64_t lsame_64_(const char *a, const char *b);

static struct {
    int calls, row_major;
    bool wide;
    int64_t number;
    char name[40];
} reported;

static void record(bool wide, const char *name, size_t name_length, int64_t number) {
    reported.calls++;
    reported.wide = wide;
    reported.number = number;
    reported.row_major = RowMajorStrg;
    snprintf(reported.name, sizeof reported.name, "%.*s", (int)name_length, name);
}

void xerbla_(const char *name, const int *number, size_t name_length) {
    record(false, name, name_length, *number);
}

void xerbla_64_(const char *name, const int64_t *number, size_t name_length) {
    record(true, name, name_length, *number);
}

void cblas_xerbla(int number, const char *name, __attribute__((unused)) const char *format, ...) {
    record(false, name, strlen(name), number);
}

void cblas_xerbla_64(int64_t number, const char *name, __attribute__((unused)) const char *format,
                     ...) {
    record(true, name, strlen(name), number);
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void expect_message(const char *symbol, const struct fault *fault) {
    char start[80], least[24] = "";
    snprintf(start, sizeof start, "%s: %s is %" PRId64 ", must ", symbol, fault->name,
             fault->value);
    if (fault->name[0] == 'l') snprintf(least, sizeof least, " %" PRId64, fault->value + 1);
    if (strncmp(tsr_last_error(), start, strlen(start)) != 0 || !ends_with(tsr_last_error(), least))
        fail_msg("\"%s\" should be like \"%s...%s\"", tsr_last_error(), start, least);
}

static void expect_handler_call(const struct call *call, const char *symbol,
                                const struct fault *fault) {
    const bool fortran = call->entrance == FORTRAN;
    if (reported.calls != 1 || reported.number != fault->number + !fortran)
        fail_msg("%s with a bad %s: %d reports, of argument %" PRId64, symbol, fault->name,
                 reported.calls, reported.number);
    char name[SYMBOL_SIZE];
    name_for_handler(call, name);
    char padded[SYMBOL_SIZE];
    snprintf(padded, sizeof padded, "%-6s", name);
    assert_string_equal(reported.name, padded);
    assert_int_equal(reported.wide, call->wide);
    assert_int_equal(reported.row_major, call->order == 1);
    assert_int_equal(RowMajorStrg, 0);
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

/* The flags decide which size each leading dimension must reach. */
static void try_with_other_flags(const struct test_case *c) {
    struct test_case other = *c;
    try_faults(&other);
    other.side = TSR_RIGHT;
    other.uplo = TSR_UPPER;
    other.trans_b = TSR_TRANS;
    try_faults(&other);
    other.trans = is_hermitian(c) ? TSR_CONJ_TRANS : TSR_TRANS;
    try_faults(&other);
}

TEST(first_bad_argument_is_reported_and_nothing_written) {
    for_each_entrance(try_with_other_flags);
}

static void try_the_other_transpose(const struct test_case *c) {
    if (traits_of(c)->operation < RANK_K || !takes(c, 't') || !is_complex(c->type)) return;
    struct small_call small;
    small_call_init(&small, c);
    small.call.trans = is_hermitian(c) ? TSR_TRANS : TSR_CONJ_TRANS;
    expect_refusal(&small, &(struct fault){"trans", 2, 2, .value = small.call.trans});
    small.call.trans = CONJ_NO_TRANS;
    expect_refusal(&small, &(struct fault){"trans", 2, 2, .value = small.call.trans});
}

TEST(complex_rank_k_updates_take_one_kind_of_transpose) {
    for_each_entrance(try_the_other_transpose);
}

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
    for (int flags = 0; flags < FLAG_CYCLE; flags++) {
        struct test_case flagged = *c;
        set_flags(&flagged, flags);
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
        assert_int_equal(reported.calls, !memchr("LUlu", byte, 4) + !memchr("NTCRntcr", byte, 8) +
                                             !memchr("NUnu", byte, 4));
    }
}

TEST(xerbla_array_passes_on_a_padded_name) {
    xerbla_array_("DGEMMand more", &(int){5}, &(int){7});
    assert_string_equal(reported.name, "DGEMM                           ");
    assert_true(reported.number == 7 && !reported.wide);
    xerbla_array_64_("a name of more than thirty-two letters", &(int64_t){38}, &(int64_t){9});
    assert_string_equal(reported.name, "a name of more than thirty-two l");
    assert_true(reported.number == 9 && reported.wide);
}

TEST(lsame_ignores_case_and_nothing_else) {
    for (int a = 0; a < 256; a++) {
        for (int b = 0; b < 256; b++) {
            const char letters[] = {(char)a, (char)b};
            assert_int_equal(lsame_(letters, letters + 1), toupper(a) == toupper(b));
            assert_int_equal(lsame_64_(letters, letters + 1), toupper(a) == toupper(b));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_bad_argument_is_reported_and_nothing_written),
        cmocka_unit_test(complex_rank_k_updates_take_one_kind_of_transpose),
        cmocka_unit_test(arguments_are_checked_before_a_quick_return),
        cmocka_unit_test(valid_call_reports_nothing_and_leaves_the_global_alone),
        cmocka_unit_test(option_letters_work_in_either_case),
        cmocka_unit_test(no_other_byte_passes_for_an_option_letter),
        cmocka_unit_test(xerbla_array_passes_on_a_padded_name),
        cmocka_unit_test(lsame_ignores_case_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
