/* Operands spread over more than 2^31 elements of sparse memory. The gaps in the output are
 * read-only, so storing to one crashes even if the store would not change it. */
#include "process.h"
#include "samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_PAGE = 1 << 16, SLACK = 1 << 20 };

static int64_t span_of(const struct test_case *c) {
    return c->entrance == NATIVE ? INT64_C(5) << 30 : INT64_C(3) << 30; /* past 2^32 and 2^31 */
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

/* The elements that lie side by side in B and C. */
static int64_t run_length(const struct test_case *c) {
    if (!traits_of(c)->level3) return 1;
    return c->entrance == CBLAS_ROWS ? c->n : c->m;
}

static void spread_out(struct test_case *c, bool backwards) {
    const int64_t lines_of_a = traits_of(c)->storage == DIAGONALS ? c->k + 1 : order_of(c);
    c->pad_a = stride_for(c, lines_of_a) - layout_of(c, ROLE_A).stride;
    c->pad_b = c->pad_c = stride_for(c, c->entrance == CBLAS_ROWS ? c->m : c->n) - run_length(c);
    c->incx = c->incz = backwards ? -stride_for(c, c->n) : stride_for(c, c->n);
    c->incy = -c->incx;
}

static void protect_gaps(const struct test_case *c, char *mapping, const char *output) {
    const struct layout l = layout_of(c, ROLE_OUT);
    const int64_t page = sysconf(_SC_PAGESIZE), size = element_bytes(c->type);
    REQUIRE(mprotect(mapping, mapping_size(c), PROT_READ) == 0);
    for (int64_t line = 0; line < l.rows * l.columns / run_length(c); line++) {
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
    protect_gaps(&c, mappings[ROLE_OUT], call.operand[ROLE_OUT]);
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
    } shapes[] = {{3, 3, 2}, {37, 37, 3}, {5, 270, 140}, {270, 21, 9}};
    struct test_case c = *(const struct test_case *)routine;
    uint64_t random = (c.routine * TYPES + c.type) * ENTRANCES + c.entrance;
    for (int i = 0; i < COUNT(shapes); i++) {
        c.m = shapes[i].m;
        c.n = shapes[i].n;
        c.k = shapes[i].k;
        c.uplo = random_between(&random, 0, 1);
        c.side = random_between(&random, 0, 1);
        c.trans = random_between(&random, 0, 2);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_are_64_bit_and_gaps_are_never_stored_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
