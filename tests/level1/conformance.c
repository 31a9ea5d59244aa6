/* Every routine on vectors against the oracle. */
#include "case.h"

#include "harness/random.h"

static const char *judge_case(struct test_case *c) {
    uint64_t random = hash_pair(c->seed, 9);
    if (random_between(&random, 0, 2) == 0) draw_oddity(c, &random);
    return try_case(c, NULL);
}

int main(int argc, char **argv) { return run_vector_cases(argc, argv, 1000, 10, judge_case); }
