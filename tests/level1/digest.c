/* The same bits. Prints a hash of each case's result, for comparison across instruction sets and
 * machines, and fails if it changes with the thread count, address, increments or entrance. */
#include "case.h"

#include "harness/random.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>

static const char *digest_and_vary(struct test_case *c) {
    static const int roundings[] = {FE_TONEAREST, FE_TONEAREST, FE_TONEAREST, FE_DOWNWARD,
                                    FE_UPWARD};
    uint64_t random = hash_pair(c->seed, 9);
    /* Sums of integers are the same in any order: keep a few, for the signs of their zeros. */
    if (c->data == INTEGERS && c->n > 8) c->data = REALS;
    c->rounding = PICK(&random, roundings);
    c->threads = 1;
    uint64_t first = 0;
    try_case(c, &first);
    printf("%016" PRIx64 " ", first);
    print_case(c);
    for (int step = 0; step < 3; step++) {
        draw_setting(c, &random);
        uint64_t varied = 0;
        try_case(c, &varied);
        if (varied != first) return "other bits";
    }
    return NULL;
}

int main(int argc, char **argv) { return run_vector_cases(argc, argv, 100, 3, digest_and_vary); }
