#include "family.h"

#include "case.h"

#include <fenv.h>
#include <stdio.h>

/* ---- The judges, which may change the case that was drawn ---- */

typedef struct verdict vector_judge(const struct run *run, struct test_case *c);

static uint64_t judges_random_state(const struct test_case *c) { return hash_pair(c->seed, 9); }

/* The variation differs from a case that has passed only in what no result may depend on. */
static void require_same_bits(const struct test_case *variation, struct verdict *verdict) {
    if (digest_case(variation) == verdict->digest) return;
    char text[VECTOR_TEXT_SIZE];
    describe_case(variation, text);
    snprintf(verdict->problem, PROBLEM_SIZE, "other bits with %s", text);
}

static struct verdict judge_on_cpu(const struct run *run, struct test_case *c) {
    (void)run;
    uint64_t random = judges_random_state(c);
    if (random_between(&random, 0, 2) == 0) draw_oddity(c, &random);
    return check_case(c);
}

static void draw_gpu_setting(struct test_case *c, uint64_t *random) {
    c->entrance = NATIVE;
    c->device_scalars = random_between(random, 0, 1);
    c->given_workspace = random_between(random, 0, 1);
}

/* No digest of a GPU's is recorded, so here an ordinary case is also varied. */
static struct verdict judge_on_gpu(const struct run *run, struct test_case *c) {
    uint64_t random = judges_random_state(c);
    const bool is_odd = random_between(&random, 0, 2) == 0;
    c->gpu = run->gpu;
    draw_gpu_setting(c, &random);
    if (is_odd) draw_oddity(c, &random);
    struct verdict verdict = check_case(c);
    if (!passed(&verdict) || is_odd || c->data == INTEGERS) return verdict;
    struct test_case variation = *c;
    draw_setting(&variation, &random);
    draw_gpu_setting(&variation, &random);
    require_same_bits(&variation, &verdict);
    return verdict;
}

static struct verdict digest_and_vary(const struct run *run, struct test_case *c) {
    enum { VARIATIONS = 3 };
    static const int roundings[] = {FE_TONEAREST, FE_TONEAREST, FE_TONEAREST, FE_DOWNWARD,
                                    FE_UPWARD};
    uint64_t random = judges_random_state(c);
    /* Sums of integers are the same in any order: keep a few, for the signs of their zeros. */
    if (c->data == INTEGERS && c->n > 8) c->data = REALS;
    c->rounding = PICK(&random, roundings);
    c->threads = 1;
    struct verdict verdict = {.digest = digest_case(c)};
    struct test_case variation = *c;
    for (int step = 0; step < VARIATIONS && passed(&verdict); step++) {
        draw_setting(&variation, &random);
        variation.threads = threads_for(run, variation.threads);
        require_same_bits(&variation, &verdict);
    }
    return verdict;
}

/* ---- The suites. Routine r has the numbers 2r and 2r + 1. ---- */

enum { SETUPS = 2 * ROUTINES };

static const char *suite_name(int64_t suite) {
#define BOTH(stem) #stem "_short", #stem "_long"
    static const char *const names[] = {BOTH(copy),   BOTH(swap),  BOTH(scal), BOTH(scal_by_real),
                                        BOTH(axpy),   BOTH(axpby), BOTH(rot),  BOTH(rot_by_complex),
                                        BOTH(rotm),   BOTH(dot),   BOTH(dotc), BOTH(dsdot),
                                        BOTH(sdsdot), BOTH(asum),  BOTH(nrm2), BOTH(iamax),
                                        BOTH(iamin),  "setups",    NULL};
    _Static_assert(COUNT(names) == SETUPS + 2, "two names for each routine, in their order");
    return names[suite];
}

/* So many cases of each routine and type. */
struct counts {
    int64_t short_cases, long_cases;
};

/* The recorded digests fix each routine's random stream, and ROT_BY_COMPLEX has the last. */
static uint64_t stream_of(enum routine routine) {
    if (routine == ROT_BY_COMPLEX) return ROUTINES - 1;
    return routine < ROT_BY_COMPLEX ? routine : routine - 1;
}

static void run_routine(struct run *run, int64_t suite, struct counts counts, vector_judge *judge) {
    const enum routine routine = suite / 2;
    const bool is_long = suite % 2;
    const int64_t draws = cases_to_offer(run, is_long ? counts.long_cases : counts.short_cases);
    for (int64_t draw = 0; draw < draws; draw++) {
        for (enum type type = 0; type < TYPES; type++) {
            if (!routines[routine].names[type]) continue;
            const uint64_t stream =
                ((uint64_t)run->selection.seed * ROUTINES + stream_of(routine)) * TYPES + type;
            const uint64_t seed = hash_pair(stream, is_long ? -1 - draw : draw) >> 32;
            struct test_case c = draw_case(routine, type, seed, is_long);
            if (!begin_case(run, c.n)) continue;
            c.threads = threads_for(run, c.threads);
            const struct verdict verdict = judge(run, &c);
            char text[VECTOR_TEXT_SIZE];
            describe_case(&c, text);
            end_case(run, &verdict, text);
        }
    }
}

static void run_checked_suite(struct run *run, int64_t suite) {
    if (suite == SETUPS) {
        for (int64_t index = 0; index < SETUP_CASES && run->gpu; index++)
            if (begin_case(run, 0)) run_setup_case(run, index);
    } else if (run->gpu) {
        run_routine(run, suite, (struct counts){200, 10}, judge_on_gpu);
    } else {
        run_routine(run, suite, (struct counts){1000, 10}, judge_on_cpu);
    }
}

static void run_digested_suite(struct run *run, int64_t suite) {
    if (suite != SETUPS) run_routine(run, suite, (struct counts){100, 3}, digest_and_vary);
}

struct family vector_family(void) {
    return (struct family){.selection = {.seed = 0, .percent = 100, .max_work = INT64_MAX},
                           .suite_name = suite_name,
                           .run_suite = run_checked_suite};
}

struct family vector_digest_family(void) {
    struct family family = vector_family();
    family.prints_digests = true;
    family.run_suite = run_digested_suite;
    return family;
}
