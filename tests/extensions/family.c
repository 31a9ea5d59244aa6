#include "family.h"

#include "trial.h"

#include <inttypes.h>
#include <stdio.h>

/* Sizes are in bytes of a row or column, so that every type meets the same thresholds. The huge
 * cases, which pass the caches by, have sizes of their own. */
static const struct suite {
    const char *name;
    int64_t cases, least, most_down, most_across;
} suites[] = {
    {"small", 4000, 1, 200, 200}, {"medium", 400, 64, 900, 900},   {"tall", 80, 1, 100000, 80},
    {"wide", 80, 1, 150, 40000},  {"large", 24, 2000, 4400, 4400}, {"huge", 20, 0, 0, 0},
};

static bool is_huge(const struct suite *suite) { return suite->least == 0; }

static void draw_layout(struct extension_case *c, uint64_t *random) {
    static const int64_t pads[] = {0, 0, 0, 0, 1, 2, 7, -16, -16, -64, -256};
    static const int64_t increments[] = {1, 1, 1, -1, 2, -3};
    const bool is_thin = larger(c->m, c->n) > 1200 && smaller(c->m, c->n) < 100;
    for (int which = 0; which < OPERANDS; which++)
        c->pad[which] = pads[random_between(random, 0, COUNT(pads) - (is_thin ? 3 : 1))];
    if (c->incx) c->incx = PICK(random, increments);
    static const int may_be_output[EXTENSIONS] = {[GEAM] = 2, [DGMM] = 1}; /* so many inputs */
    for (int which = 0; which < may_be_output[c->routine]; which++)
        c->is_output[which] = c->trans[which] == TSR_NO_TRANS && random_between(random, 0, 3) == 0;
    /* Both inputs at once would change the numbers. */
    if (c->is_output[SECOND]) c->is_output[FIRST] = false;
}

static void draw_numbers_for(struct extension_case *c, uint64_t *random) {
    static const enum scalar factors[] = {SCALAR_ZERO, SCALAR_ZERO, SCALAR_ONE, SCALAR_ONE,
                                          SCALAR_ANY,  SCALAR_ANY,  SCALAR_I,   SCALAR_ONE_PLUS_I};
    static const int64_t kinds[] = {DATA_REALS, DATA_REALS, DATA_REALS, DATA_INTEGERS,
                                    DATA_INF_IN_X};
    for (int which = 0; which < 2 && c->routine == GEAM; which++) {
        c->trans[which] = random_between(random, 0, 1) ? random_between(random, 1, 2) : 0;
        c->factor[which] = factors[random_between(random, 0, is_complex(c->type) ? 7 : 5)];
    }
    c->data = PICK(random, kinds);
    c->side = c->uplo = random_between(random, 0, 1);
    c->incx = random_between(random, 0, 7) != 0;
    c->seed = random_between(random, 1, 999999);
}

/* The second is a transpose into columns that agree on their cache lines. */
enum huge_kind {
    TRANSPOSE,
    ALIGNED_TRANSPOSE,
    SUM_OF_ONE_TURNED,
    SUM_OF_TWO_TURNED,
    HUGE_DGMM,
    HUGE_KINDS
};

static void make_huge(struct extension_case *c, enum huge_kind kind, uint64_t *random) {
    enum { TRAFFIC = 25 << 20 };
    const bool is_sum = kind == SUM_OF_ONE_TURNED || kind == SUM_OF_TWO_TURNED;
    c->routine = kind == HUGE_DGMM ? DGMM : GEAM;
    c->trans[FIRST] =
        kind == SUM_OF_ONE_TURNED || kind == HUGE_DGMM ? TSR_NO_TRANS : TSR_CONJ_TRANS;
    c->trans[SECOND] = is_sum ? TSR_TRANS : TSR_NO_TRANS;
    c->factor[FIRST] = kind == ALIGNED_TRANSPOSE ? SCALAR_ONE : SCALAR_ANY;
    c->factor[SECOND] = is_sum || kind == HUGE_DGMM ? SCALAR_ANY : SCALAR_ZERO;
    c->n = random_between(random, 1030, 1200);
    c->m = TRAFFIC / (is_sum ? 3 : 2) / element_bytes(c->type) / c->n | 1;
    c->pad[OUTPUT] = kind == ALIGNED_TRANSPOSE ? -16 : 0;
    c->incx = 1;
    c->data = DATA_REALS;
}

static struct extension_case draw_case(const struct suite *suite, int64_t index, bool on_cpu,
                                       uint64_t *random) {
    static const enum extension routines[] = {GEAM, GEAM, GEAM, GEAM,  GEAM,
                                              GEAM, DGMM, DGMM, TPTTR, TRTTP};
    struct extension_case c = {PICK(random, routines), .type = index % TYPES};
    draw_numbers_for(&c, random);
    if (is_huge(suite)) {
        make_huge(&c, index / TYPES % HUGE_KINDS, random);
    } else {
        const int64_t least = larger(suite->least / element_bytes(c.type), 1);
        c.m = random_between(random, least, suite->most_down / element_bytes(c.type) + 4);
        c.n = random_between(random, least, suite->most_across / element_bytes(c.type) + 4);
        if (c.routine >= TPTTR) c.m = c.n = smaller(c.m, c.n);
        draw_layout(&c, random);
    }
    c.threads = random_between(random, 1, 3);
    c.device_scalars = !on_cpu && c.routine == GEAM && random_between(random, 0, 1);
    if (on_cpu && random_between(random, 0, 4) == 0)
        c.mode = random_between(random, MODE_UP, MODES - 1);
    if (c.mode == MODE_FLUSH && c.m * c.n < 10000) c.data = DATA_TINY;
    return c;
}

static void describe(const struct extension_case *c, char text[CASE_TEXT_SIZE]) {
    static const char types[] = "sdcz";
    static const char ops[] = "NTC";
    snprintf(text, CASE_TEXT_SIZE,
             "routine=%c%s trans=%c%c m=%" PRId64 " n=%" PRId64 " seed=%" PRId64, types[c->type],
             extension_names[c->routine], ops[c->trans[FIRST]], ops[c->trans[SECOND]], c->m, c->n,
             c->seed);
}

/* A second run has other addresses, strides and threads, in place or not, and must give the same
 * bits. */
static struct verdict check(const struct target *target, struct extension_case c, bool twice,
                            uint64_t *random) {
    const int64_t placement = random_between(random, 0, PLACEMENTS - 1);
    const struct verdict first = try_case(target, &c, placement);
    if (!passed(&first) || !twice) return first;
    draw_layout(&c, random);
    c.threads = c.threads == 1 ? 7 : 1;
    struct verdict second = try_case(target, &c, (placement + 1) % PLACEMENTS);
    if (passed(&second) && second.digest != first.digest)
        snprintf(second.problem, PROBLEM_SIZE,
                 "the bits change with addresses, strides or threads");
    return second;
}

/* The suite of arguments follows the table's. */
static const char *suite_name(int64_t suite) {
    if (suite < COUNT(suites)) return suites[suite].name;
    return suite == COUNT(suites) ? "arguments" : NULL;
}

static void run_case(struct run *run, int64_t suite, int64_t index) {
    uint64_t random = hash_pair(hash_pair(run->selection.seed, suite), index);
    struct extension_case c = draw_case(&suites[suite], index, run->selection.cpu, &random);
    if (!begin_case(run, c.m * c.n)) return;
    c.threads = threads_for(run, c.threads);
    char text[CASE_TEXT_SIZE];
    describe(&c, text);
    const struct verdict verdict = check(run->target, c, !is_huge(&suites[suite]), &random);
    end_case(run, &verdict, text);
}

static void run_suite(struct run *run, int64_t suite) {
    if (suite == COUNT(suites)) {
        if (begin_case(run, 0)) check_extension_arguments(run);
        return;
    }
    const int64_t cases = cases_to_offer(run, suites[suite].cases);
    for (int64_t index = 0; index < cases; index++) run_case(run, suite, index);
}

struct family extension_family(void) {
    return (struct family){
        .selection = EVERY_CASE, .suite_name = suite_name, .run_suite = run_suite};
}
