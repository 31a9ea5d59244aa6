/* The same bits. Prints a hash of each case's result, for comparison across instruction sets and
 * machines, and fails if the result changes with anything that must not matter: thread count,
 * address, stride, leading dimension, entrance, writing in place, or, in batch-invariant mode, the
 * other rows and columns of a gemm. */
#include "harness/equivalent.h"
#include "harness/random.h"
#include "harness/runner.h"

#include <inttypes.h>
#include <stdio.h>

/* A case with more work than this is varied only once. */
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

static struct verdict digest_and_vary(const struct target *target, const struct test_case *given) {
    /* Sums of integers are the same in any order: keep a few, for the signs of their zeros. */
    struct test_case c = *given;
    if (c.data == DATA_INTEGERS && (work_of(&c) > 2000 || c.seed % 2)) c.data = DATA_REALS;
    if (c.data == DATA_REALS && c.mode == MODE_FLUSH) c.data = DATA_TINY;
    c.threads = 1;

    struct verdict first = trial_digest(target, &c, AT_START);
    char text[CASE_TEXT_SIZE];
    case_format(&c, text);
    printf("%016" PRIx64 " %s\n", first.digest, text);

    static const int64_t thread_counts[] = {2, 3, 7};
    uint64_t random = c.seed;
    for (int64_t step = 0; step < COUNT(thread_counts) && passed(&first); step++) {
        if (work_of(&c) > LARGE_WORK && step != c.seed % COUNT(thread_counts)) continue;
        vary(&c, &random);
        c.threads = thread_counts[step];
        const bool reordered = step == 1 && has_other_order(&c);
        const bool in_pieces = step == 2 && c.routine == GEMM && c.batch_invariant;
        const struct target way = reordered   ? other_order_target()
                                  : in_pieces ? piecewise_target()
                                              : *target;
        const struct verdict varied = trial_digest(&way, &c, (step + 1) % PLACEMENTS);
        if (passed(&varied) && varied.digest == first.digest) continue;
        case_format(&c, text);
        snprintf(first.problem, PROBLEM_SIZE, "%.50s%s with %.240s",
                 passed(&varied) ? "other bits" : varied.problem,
                 reordered   ? " in the other order"
                 : in_pieces ? " in pieces"
                             : "",
                 text);
    }
    return first;
}

int main(int argc, char **argv) {
    const struct selection sample = {.seed = 2, .percent = 12, .max_work = 40000000};
    return run_cases(argc, argv, &host_target, sample, digest_and_vary);
}
