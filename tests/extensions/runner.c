#include "runner.h"

#include "harness/runner.h"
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
    for (int which = 0; which < (c->routine == GEAM ? 2 : c->routine == DGMM); which++)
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

/* In turn: a transpose, the same into columns that agree on their lines, sums with one transpose
 * and with two, and dgmm. */
static void make_huge(struct extension_case *c, int64_t kind, uint64_t *random) {
    enum { TRAFFIC = 25 << 20 };
    c->routine = kind == 4 ? DGMM : GEAM;
    c->trans[FIRST] = kind == 2 || kind == 4 ? TSR_NO_TRANS : TSR_CONJ_TRANS;
    c->trans[SECOND] = kind == 2 || kind == 3 ? TSR_TRANS : TSR_NO_TRANS;
    c->factor[FIRST] = kind == 1 ? SCALAR_ONE : SCALAR_ANY;
    c->factor[SECOND] = kind < 2 ? SCALAR_ZERO : SCALAR_ANY;
    c->n = random_between(random, 1030, 1200);
    c->m = TRAFFIC / (kind == 2 || kind == 3 ? 3 : 2) / element_bytes(c->type) / c->n | 1;
    c->pad[OUTPUT] = kind == 1 ? -16 : 0;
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
        make_huge(&c, index / TYPES % 5, random);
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
    snprintf(text, CASE_TEXT_SIZE,
             "routine=%c%s trans=%c%c m=%" PRId64 " n=%" PRId64 " seed=%" PRId64, "sdcz"[c->type],
             extension_names[c->routine], "NTC"[c->trans[FIRST]], "NTC"[c->trans[SECOND]], c -> m,
             c -> n, c -> seed);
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

struct run {
    const char *program;
    const struct target *target;
    struct selection selection;
    int64_t only_case;
    bool prints_digests;
    long passes, failures;
};

static void run_case(struct run *run, const struct suite *suite, int64_t index) {
    uint64_t random = hash_pair(hash_pair(run->selection.seed, suite - suites), index);
    const struct extension_case c = draw_case(suite, index, run->target->is_cpu, &random);
    if (c.m * c.n > run->selection.max_work || !shard_takes_next_case()) return;
    char text[CASE_TEXT_SIZE];
    describe(&c, text);
    snprintf(repeat_line, REPEAT_LINE_SIZE,
             "  TESSERA_ISA=%s %s --suite=%s --seed=%" PRId64 " --case=%" PRId64 "  # %s\n",
             tsr_isa(), run->program, suite->name, run->selection.seed, index, text);
    const struct verdict verdict = check(run->target, c, !is_huge(suite), &random);
    if (run->prints_digests) printf("%016" PRIx64 " %s\n", verdict.digest, text);
    ++*(passed(&verdict) ? &run->passes : &run->failures);
    if (!passed(&verdict) && run->failures <= 10)
        fprintf(stderr, "FAILED: %s\n%s", verdict.problem, repeat_line);
}

static bool read_option(struct run *run, const char *word) {
    if (strcmp(word, "--digest") == 0) return run->prints_digests = true;
    if (strncmp(word, "--suite=", strlen("--suite=")) == 0) {
        run->selection.suite = word + strlen("--suite=");
        return true;
    }
    return read_number(word, "--seed=", &run->selection.seed) ||
           read_number(word, "--percent=", &run->selection.percent) ||
           read_number(word, "--max-work=", &run->selection.max_work) ||
           read_number(word, "--case=", &run->only_case) || read_shard(word);
}

static bool is_chosen(const struct run *run, const char *suite) {
    return !run->selection.suite || strcmp(run->selection.suite, suite) == 0;
}

int run_extension_tests(const struct target *target, int argc, char **argv) {
    struct run run = {
        argv[0], target, {.seed = 1, .percent = 100, .max_work = INT64_MAX}, .only_case = -1};
    for (int i = 1; i < argc; i++) {
        if (read_option(&run, argv[i])) continue;
        fprintf(stderr,
                "usage: %s [--suite=NAME] [--seed=N] [--percent=N] [--max-work=N] [--case=N] "
                "[--shard=I/N] [--digest]\nSee docs/testing.md.\n",
                argv[0]);
        return EXIT_USAGE;
    }
    if (!prepare_run(target)) return EXIT_SKIPPED;
    if (is_chosen(&run, "arguments") && shard_takes_next_case())
        check_extension_arguments(target, &run.passes, &run.failures);
    for (const struct suite *suite = suites; suite < suites + COUNT(suites); suite++) {
        const int64_t end = run.only_case < 0 ? (suite->cases * run.selection.percent + 99) / 100
                                              : run.only_case + 1;
        for (int64_t index = larger(run.only_case, 0); index < end && is_chosen(&run, suite->name);
             index++)
            run_case(&run, suite, index);
    }
    return conclude_run(target, run.passes, run.failures);
}
