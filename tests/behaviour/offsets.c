/* Operands spread over more than 2^31 elements of sparse memory. The gaps in the output are
 * read-only, so storing to one crashes even if the store would not change it. */
#include "faults.h"
#include "harness/draw.h"
#include "process.h"
#include "samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_PAGE = 1 << 16, SLACK = 1 << 20 };

static int64_t span_of(const struct test_case *c) {
    return c->entrance == NATIVE || c->wide ? INT64_C(5) << 30
                                            : INT64_C(3) << 30; /* past 2^32 and 2^31 */
}

static size_t mapping_size(const struct test_case *c) {
    return span_of(c) * element_bytes(c->type) + 2 * SLACK;
}

static char *map_sparse(size_t size) {
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return NULL;
    madvise(memory, size, MADV_NOHUGEPAGE);
    return memory;
}

/* A whole number of pages, so that all lines start at the same place in theirs. */
static int64_t stride_for(const struct test_case *c, int64_t lines) {
    return span_of(c) / (lines - 1) / LARGEST_PAGE * LARGEST_PAGE;
}

/* An operand's lines are a stride apart: its columns, rows, diagonals or single elements. */
static int64_t lines_of(const struct test_case *c, enum role role) {
    const struct shape s = shape_of(c, role);
    if (!is_matrix(c, role)) return s.rows;
    if (traits_of(c)->storage == DIAGONALS) return c->k + 1;
    return c->entrance == CBLAS_ROWS ? s.rows : s.columns;
}

/* The elements that lie side by side in the output. */
static int64_t run_length(const struct test_case *c) {
    const struct shape s = shape_of(c, ROLE_OUT);
    return s.rows * s.columns / lines_of(c, ROLE_OUT);
}

static void spread_out(struct test_case *c, bool backwards) {
    const struct test_case tight = *c;
    for (enum role role = 0; role < ROLES; role++) {
        if (role != ROLE_OUT && !is_separate_input(c, role)) continue;
        const int64_t stride = stride_for(c, lines_of(c, role));
        const int64_t pad = stride - layout_of(&tight, role).stride;
        switch (operand_name(c, role)) {
        case 'a': c->pad_a = pad; break;
        case 'b': c->pad_b = pad; break;
        case 'c': *(c->routine == TRMM ? &c->pad_b : &c->pad_c) = pad; break;
        case 'y': c->incy = backwards ? stride : -stride; break;
        default: c->incx = c->incz = backwards ? -stride : stride;
        }
    }
}

static void protect_gaps(const struct test_case *c, char *mapping, const char *output) {
    const struct layout l = layout_of(c, ROLE_OUT);
    const int64_t page = sysconf(_SC_PAGESIZE), size = element_bytes(c->type);
    REQUIRE(mprotect(mapping, mapping_size(c), PROT_READ) == 0);
    for (int64_t line = 0; line < lines_of(c, ROLE_OUT); line++) {
        const int64_t start = output - mapping + line * llabs(l.stride) * size;
        REQUIRE(mprotect(mapping + start / page * page, start % page + run_length(c) * size,
                         PROT_READ | PROT_WRITE) == 0);
    }
}

static void check_spread_out(struct test_case c, bool end_at_page) {
    spread_out(&c, end_at_page);
    char text[CASE_TEXT_SIZE], problem[PROBLEM_SIZE];
    case_format(&c, text);
    fprintf(stderr, "%s\n", text); /* shown only if the child fails */

    struct scalars scalars;
    struct call call = call_of(&c, &scalars);
    char *mappings[ROLES];
    for (enum role role = 0; role < ROLES; role++) {
        mappings[role] = map_sparse(mapping_size(&c));
        REQUIRE(mappings[role]);
        call.operand[role] =
            mappings[role] + SLACK - (end_at_page ? run_length(&c) * element_bytes(c.type) : 0);
        if (role == ROLE_OUT || is_separate_input(&c, role))
            operand_fill(&c, role, call.operand[role], 0);
    }
    if (has_stride(&c, ROLE_OUT)) protect_gaps(&c, mappings[ROLE_OUT], call.operand[ROLE_OUT]);
    REQUIRE(call_library(&call) == TSR_SUCCESS);

    struct value *result = output_read(&c, call.operand[ROLE_OUT], 0);
    const bool right = oracle_accepts(&c, result, problem);
    if (!right) fprintf(stderr, "%s\n", problem);
    REQUIRE(right);
    free(result);
    for (enum role role = 0; role < ROLES; role++) munmap(mappings[role], mapping_size(&c));
}

static void check_shapes(const void *routine) {
    static const struct {
        int64_t m, n, k;
    } shapes[] = {{3, 3, 3}, {37, 37, 3}, {5, 270, 140}, {270, 21, 9}};
    struct test_case c = *(const struct test_case *)routine;
    uint64_t random = (c.routine * TYPES + c.type) * ENTRANCES + c.entrance;
    /* All entrances lead to the same back end, so the others try only the first shape. */
    for (int i = 0; i < (c.entrance == NATIVE ? COUNT(shapes) : 1); i++) {
        c.m = shapes[i].m;
        c.n = shapes[i].n;
        c.k = c.kl = shapes[i].k;
        set_flags(&c, random_between(&random, 0, FLAG_CYCLE - 1));
        check_spread_out(c, random_between(&random, 0, 1));
    }
}

static void check_in_child(const struct test_case *c) { output_of_child(check_shapes, c); }

TEST(offsets_are_64_bit_and_gaps_are_never_stored_to) {
    const struct test_case largest = plain_case(SYMV, TYPE_Z, 0);
    char *room = map_sparse(ROLES * mapping_size(&largest));
    if (!room) {
        print_message("this system does not allow a sparse mapping of 320 GiB\n");
        skip();
    }
    munmap(room, ROLES * mapping_size(&largest));
    for_each_entrance(check_in_child);
}

/* Packed storage has no stride to stretch, so this triangle is that large, and nearly all zero. */
TEST(packed_offsets_are_64_bit) {
    enum { N = 66000 };
    const int64_t elements = (int64_t)N * (N + 1) / 2;
    float *a = (float *)map_sparse(elements * sizeof *a);
    if (!a) {
        print_message("this system does not allow a sparse mapping of 9 GiB\n");
        skip();
        return;
    }
    madvise(a, elements * sizeof *a, MADV_HUGEPAGE); /* far fewer faults */
    static float x[N];
    a[elements - 2] = 3; /* A(N-2, N-1) if A is upper, and A(N-1, N-2) if it is lower */
    x[N - 1] = 1;
    assert_int_equal(tsr_stpmv(NULL, TSR_UPPER, TSR_NO_TRANS, TSR_UNIT, N, a, x, 1), TSR_SUCCESS);
    assert_true(x[N - 3] == 0 && x[N - 2] == 3 && x[N - 1] == 1);
    assert_int_equal(tsr_stpsv(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, N, a, x, 1), TSR_SUCCESS);
    assert_true(x[N - 3] == 0 && x[N - 2] == 3 && x[N - 1] == -8);
    munmap(a, elements * sizeof *a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_are_64_bit_and_gaps_are_never_stored_to),
        cmocka_unit_test(packed_offsets_are_64_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
