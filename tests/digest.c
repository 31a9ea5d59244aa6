/* The same bits. Prints a hash of each case's result, for comparison across instruction sets and
 * machines, and fails if the result changes with anything that must not matter: thread count,
 * address, stride, leading dimension, entrance, or writing in place. */
#include "harness/random.h"
#include "harness/runner.h"

#include <inttypes.h>
#include <stdio.h>

/* Whether a call in the other order does the same on the same bytes. There is none for hemv or a
 * conjugate transpose, which would need A conjugated but not transposed. */
static bool has_other_order(const struct test_case *c) {
    if (traits_of(c)->level3 || !is_complex(c->type)) return !traits_of(c)->into;
    return !traits_of(c)->into && traits_of(c)->triangular && c->trans != TSR_CONJ_TRANS;
}

static void change_order(struct test_case *c) {
    c->entrance = c->entrance == CBLAS_ROWS ? CBLAS_COLUMNS : CBLAS_ROWS;
    c->uplo = !c->uplo;
    if (traits_of(c)->triangular) c->trans = c->trans == TSR_NO_TRANS ? TSR_TRANS : TSR_NO_TRANS;
    if (traits_of(c)->level3) {
        const int64_t m = c->m;
        c->m = c->n;
        c->n = m;
        c->side = !c->side;
    }
}

static int64_t other_form(int64_t routine) {
    static const int64_t others[ROUTINES] = {
        [SYMV] = SYMV_INTO,    [SYMV_INTO] = SYMV, [TRMV] = TRMV_INTO,
        [TRMV_INTO] = TRMV,    [TBMV] = TBMV_INTO, [TBMV_INTO] = TBMV,
        [TBMV_DIA] = TBMV_DIA, [SYMM] = SYMM,      [HEMM] = HEMM};
    return others[routine];
}

/* Steps to a case that must give the same bits. */
static void vary(struct test_case *c, uint64_t *random) {
    if (has_other_order(c) && (c->entrance == CBLAS_ROWS || random_between(random, 0, 2) == 0))
        change_order(c);
    if (c->entrance != CBLAS_ROWS) {
        c->routine = other_form(c->routine);
        c->entrance = traits_of(c)->into ? NATIVE : random_between(random, NATIVE, CBLAS_COLUMNS);
    }
    draw_strides(c, random);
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
        vary(&c, &random);
        c.threads = thread_counts[step];
        const struct verdict varied = trial_digest(target, &c, (step + 1) % PLACEMENTS);
        if (passed(&varied) && varied.digest == first.digest) continue;
        case_format(&c, text);
        snprintf(first.problem, PROBLEM_SIZE, "%.50s with %.180s",
                 passed(&varied) ? "other bits" : varied.problem, text);
    }
    return first;
}

int main(int argc, char **argv) {
    const struct selection sample = {.seed = 2, .percent = 25, .max_work = 40000000};
    return run_cases(argc, argv, &host_target, sample, digest_and_vary);
}
