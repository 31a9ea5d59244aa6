#include "family.h"

#include "harness/must.h"
#include "harness/target.h"

#include <inttypes.h>
#include <stdio.h>

/* Members of `large` are past every GPU's shared memory in z, and past the least in all types. */
static const struct suite {
    const char *name;
    int64_t cases, least, most_rows, most_columns, most_sides, most_members;
} suites[] = {
    {"tiny", 2800, 0, 9, 9, 5, 40},      {"small", 1400, 5, 36, 36, 9, 9},
    {"medium", 280, 30, 110, 110, 6, 3}, {"many", 56, 1, 5, 5, 2, 3000},
    {"tall", 112, 1, 9000, 7, 3, 3},     {"wide", 112, 1, 7, 9000, 3, 3},
    {"sides", 112, 1, 12, 12, 5000, 3},  {"large", 112, 160, 280, 280, 9, 3},
    {"lanes", 2800, 1, 17, 17, 9, 50},
};

struct factor_case plain_factor_case(enum factor_routine routine, enum type type, int64_t m,
                                     int64_t n, int64_t nrhs, int64_t count) {
    const bool is_square = routine != GETRF && routine != GEQRF && routine != GELS;
    const bool has_sides = routine == GETRS || routine == POTRS || routine == GELS;
    return (struct factor_case){routine,
                                type,
                                .m = is_square ? smaller(m, n) : m,
                                .n = is_square ? smaller(m, n) : n,
                                .nrhs = has_sides ? nrhs : 0,
                                .count = count,
                                .has_pivots = routine <= GETRI,
                                .has_info = true};
}

static void draw_layout(struct factor_case *c, uint64_t *random) {
    static const int64_t spaces[] = {0, 0, 1, 3};
    c->is_listed = random_between(random, 0, 1);
    c->goes_backwards = random_between(random, 0, 1);
    c->pad = PICK(random, spaces);
    c->gap = PICK(random, spaces);
}

/* Routines and types take turns, so that even a few cases meet them all. */
static struct factor_case draw_case(const struct suite *suite, int64_t index, uint64_t *random) {
    const int64_t m = random_between(random, suite->least, suite->most_rows);
    const int64_t n = random_between(random, suite->least, suite->most_columns);
    const int64_t nrhs = random_between(random, smaller(suite->least, 1), suite->most_sides);
    const int64_t count = random_between(random, 1, suite->most_members);
    struct factor_case c =
        plain_factor_case(index % FACTOR_ROUTINES, index % TYPES, m, n, nrhs, count);
    c.trans = random_between(random, TSR_NO_TRANS, TSR_CONJ_TRANS);
    if (c.routine == GELS && c.trans == TSR_TRANS && is_complex(c.type)) c.trans = TSR_NO_TRANS;
    c.uplo = random_between(random, 0, 1);
    c.has_pivots &= random_between(random, 0, 4) > 0;
    c.has_info = random_between(random, 0, 9) > 0;
    c.data = random_between(random, 0, KINDS_OF_FACTOR_DATA - 1);
    c.seed = random_between(random, 1, 999999);
    draw_layout(&c, random);
    return c;
}

static void describe(const struct factor_case *c, char text[CASE_TEXT_SIZE]) {
    static const char *const names[] = {"getrf", "getrs", "getri", "potrf",
                                        "potrs", "geqrf", "gels"};
    static const char types[] = "sdcz", ops[] = "NTC", halves[] = "LU";
    snprintf(text, CASE_TEXT_SIZE,
             "routine=%c%s trans=%c uplo=%c m=%" PRId64 " n=%" PRId64 " nrhs=%" PRId64
             " count=%" PRId64 " pivots=%d data=%d",
             types[c->type], names[c->routine], ops[c->trans], halves[c->uplo], c->m, c->n, c->nrhs,
             c->count, c->has_pivots, c->data);
}

/* On the CPU, each member has the bits of its single call, whatever the threads. */
static struct verdict check_on_cpu(const struct run *run, struct factor_case c, uint64_t *random) {
    must_succeed(tsr_set_num_threads(NULL, threads_for(run, random_between(random, 1, 3))));
    const struct verdict batch = try_factor_case(NULL, &c);
    if (!passed(&batch)) return batch;
    must_succeed(tsr_set_num_threads(NULL, 1));
    draw_layout(&c, random);
    c.goes_singly = true;
    struct verdict singly = try_factor_case(NULL, &c);
    if (passed(&singly) && singly.digest != batch.digest)
        snprintf(singly.problem, PROBLEM_SIZE, "the bits are not those of the single calls");
    return singly;
}

/* One case in three runs again in another layout, and must give the same bits. */
static struct verdict check_on_gpu(tsr_handle h, struct factor_case c, uint64_t *random) {
    const struct verdict first = try_factor_case(h, &c);
    if (!passed(&first) || random_between(random, 0, 2) > 0) return first;
    draw_layout(&c, random);
    struct verdict second = try_factor_case(h, &c);
    if (passed(&second) && second.digest != first.digest)
        snprintf(second.problem, PROBLEM_SIZE, "the bits change with addresses or strides");
    return second;
}

static const char *suite_name(int64_t suite) {
    return suite < COUNT(suites) ? suites[suite].name : NULL;
}

static void run_suite(struct run *run, int64_t suite) {
    const int64_t cases = cases_to_offer(run, suites[suite].cases);
    for (int64_t index = 0; index < cases; index++) {
        uint64_t random = hash_pair(hash_pair(run->selection.seed, suite), index);
        const struct factor_case c = draw_case(&suites[suite], index, &random);
        if (!begin_case(run, c.count * c.m * c.n * (smaller(c.m, c.n) + c.nrhs))) continue;
        char text[CASE_TEXT_SIZE];
        describe(&c, text);
        const struct verdict verdict = run->target->is_cpu
                                           ? check_on_cpu(run, c, &random)
                                           : check_on_gpu(run->target->handle, c, &random);
        end_case(run, &verdict, text);
    }
}

struct family factor_family(void) {
    return (struct family){
        .selection = EVERY_CASE, .suite_name = suite_name, .run_suite = run_suite};
}
