/* The same bits. Prints a hash of each case's result, for comparison across instruction sets and
 * machines, and fails if the result changes with anything that must not matter: thread count,
 * address, stride, leading dimension, entrance, writing in place, or, in batch-invariant mode, the
 * other rows and columns of a gemm. */
#include "harness/equivalent.h"
#include "harness/family.h"
#include "harness/random.h"

#include <stdio.h>

/* A case with more work than this is varied only once, as all are under --threads. */
enum { LARGE_WORK = 1000000 };

static int64_t other_form(int64_t routine) {
    static const int64_t pairs[][2] = {{SYMV, SYMV_INTO},
                                       {TRMV, TRMV_INTO},
                                       {TBMV, TBMV_INTO},
                                       {TRMM, TRMM_INTO},
                                       {GEMMTR, GEMMT}};
    for (int64_t i = 0; i < 2 * COUNT(pairs); i++)
        if (pairs[i / 2][i % 2] == routine) return pairs[i / 2][1 - i % 2];
    return routine;
}

/* Steps to a case that must give the same bits. */
static void vary(struct test_case *c, uint64_t *random) {
    if (c->entrance == CBLAS_ROWS) {
        c->wide = !c->wide;
    } else {
        if (!has_conj_no_trans(c)) c->routine = other_form(c->routine); /* it may be native */
        draw_entrance(c, CBLAS_COLUMNS, random);
    }
    draw_strides(c, random);
    draw_aliasing(c, random);
}

/* Each step has other threads and addresses. The second also takes the other order of CBLAS, and
 * the third cuts a batch-invariant gemm into pieces. */
enum { STEPS = 3 };

static void try_variation(const struct run *run, struct test_case *c, int64_t step,
                          struct verdict *first) {
    static const int64_t thread_counts[STEPS] = {2, 3, 7};
    c->threads = threads_for(run, thread_counts[step]);
    struct target target = *run->target;
    const char *way = "";
    if (step == 1 && has_other_order(c)) {
        target = other_order_target();
        way = " in the other order";
    } else if (step == 2 && c->routine == GEMM && c->batch_invariant) {
        target = piecewise_target();
        way = " in pieces";
    }
    const struct verdict varied = trial_digest(&target, c, (step + 1) % PLACEMENTS);
    if (passed(&varied) && varied.digest == first->digest) return;
    char text[CASE_TEXT_SIZE];
    case_format(c, text);
    snprintf(first->problem, PROBLEM_SIZE, "%.50s%s with %.300s",
             passed(&varied) ? "other bits" : varied.problem, way, text);
}

static struct verdict digest_and_vary(const struct run *run, const struct test_case *given) {
    /* Sums of integers are the same in any order: keep a few, for the signs of their zeros. */
    struct test_case c = *given;
    if (c.data == DATA_INTEGERS && (work_of(&c) > 2000 || c.seed % 2)) c.data = DATA_REALS;
    if (c.data == DATA_REALS && c.mode == MODE_FLUSH) c.data = DATA_TINY;
    c.threads = 1;
    struct verdict first = trial_digest(run->target, &c, AT_START);

    const bool varies_once = work_of(&c) > LARGE_WORK || run->options->threads != NOT_GIVEN;
    uint64_t random = c.seed;
    for (int64_t step = 0; step < STEPS && passed(&first); step++) {
        if (varies_once && step != c.seed % STEPS) continue;
        vary(&c, &random);
        try_variation(run, &c, step, &first);
    }
    return first;
}

int main(int argc, char **argv) {
    /* These are the cases of digests/. */
    struct family family = matrix_family_judged_by(digest_and_vary);
    family.selection = (struct selection){.seed = 2, .percent = 12, .max_work = 40000000};
    family.prints_digests = true;
    return run_on_cpu(&family, argc, argv);
}
