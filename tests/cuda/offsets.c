/* Operands spread over more than 2^32 elements of sparse device memory. */
#include "fixture.h"
#include "harness/draw.h"

#include <stdlib.h>

static const int64_t span = INT64_C(5) << 30;

static size_t operand_bytes(int64_t type) { return (span + (1 << 20)) * element_bytes(type); }

/* A multiple of 4 allows vector loads, and an odd one does not. */
static int64_t stride_for(int64_t lines, bool odd) { return span / (lines - 1) / 4 * 4 - odd; }

static int64_t pad_for(const struct test_case *c, enum role role, bool odd) {
    return stride_for(shape_of(c, role).columns, odd) - layout_of(c, role).stride;
}

static struct test_case spread_out_level2(struct test_case c, bool odd) {
    const int64_t longest = takes(&c, 'm') ? larger(c.m, c.n) : c.n;
    c.incx = c.incz = odd ? -stride_for(longest, odd) : stride_for(longest, odd);
    c.incy = -c.incx;
    if (traits_of(&c)->storage == PACKED) return c;
    const int64_t lines = traits_of(&c)->storage == DIAGONALS ? c.k + 1 : c.n;
    c.pad_a = stride_for(lines, odd) - layout_of(&c, matrix_role(&c)).stride;
    return c;
}

static struct test_case spread_out(struct test_case c, bool odd) {
    if (!traits_of(&c)->level3) return spread_out_level2(c, odd);
    const struct test_case tight = c;
    c.pad_a = pad_for(&tight, ROLE_A, odd);
    c.pad_b = pad_for(&tight, ROLE_X, odd);
    c.pad_c = pad_for(&tight, ROLE_OUT, odd);
    return c;
}

static void check_spread_out(tsr_handle h, void *const memory[ROLES], const struct test_case *c) {
    struct scalars scalars;
    struct call call = call_of(c, &scalars);
    call.handle = h;
    for (enum role role = 0; role < ROLES; role++) {
        call.operand[role] = memory[role];
        if (role == ROLE_OUT || is_separate_input(c, role)) operand_fill(c, role, memory[role], 0);
    }
    assert_ok(call_library(&call));
    assert_ok(tsr_synchronize(h));

    struct value *result = output_read(c, memory[ROLE_OUT], 0);
    char text[CASE_TEXT_SIZE], problem[PROBLEM_SIZE];
    const bool right = oracle_accepts(c, result, problem);
    free(result);
    case_format(c, text);
    if (!right) fail_msg("%s: %s", text, problem);
}

static void check_routine(tsr_handle h, void *const memory[ROLES], struct test_case c) {
    static const struct {
        int64_t m, n, k;
    } shapes[] = {{5, 270, 265}, {140, 21, 9}, {70, 70, 3}, {3, 1100, 2}};
    uint64_t random = c.routine * TYPES + c.type;
    for (int i = 0; i < COUNT(shapes); i++) {
        c.m = shapes[i].m;
        c.n = shapes[i].n;
        c.k = c.ku = shapes[i].k;
        set_flags(&c, random_between(&random, 0, FLAG_CYCLE - 1));
        c.side = c.m < c.n ? TSR_RIGHT : TSR_LEFT;
        c.seed = i;
        /* Each far element takes a page, so the routines that share kernels share the shapes. */
        const bool is_shared_out = c.routine >= GEMV && !traits_of(&c)->level3;
        if (work_of(&c) > 1000000 || (is_shared_out && (c.routine + c.type) % TYPES != i)) continue;
        const struct test_case spread = spread_out(c, random_between(&random, 0, 1));
        check_spread_out(h, memory, &spread);
    }
}

TEST(offsets_are_64_bit) {
    tsr_handle h = new_handle(0);
    void *memory[ROLES] = {NULL};
    bool has_room = true;
    stand_in_expose_memory(true); /* for good: closing so many pages for each case takes long */
    for (enum type type = 0; type < TYPES && has_room; type++) {
        for (enum role role = 0; role < ROLES; role++)
            has_room &= tsr_malloc(h, &memory[role], operand_bytes(type)) == TSR_SUCCESS;
        for (enum routine routine = 0; routine < ALL_ROUTINES && has_room; routine++) {
            const struct test_case c = plain_case(routine, type, 0);
            if (case_exists(&c)) check_routine(h, memory, c);
        }
        for (enum role role = 0; role < ROLES; role++) {
            assert_ok(tsr_free(h, memory[role]));
            memory[role] = NULL;
        }
    }
    stand_in_expose_memory(false);
    assert_ok(tsr_destroy(h));
    if (has_room) return;
    print_message("this system does not allow a sparse mapping of 320 GiB\n");
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {CUDA_TEST(offsets_are_64_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
