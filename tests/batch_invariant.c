/* In batch-invariant mode, an element of a gemm has the same bits whatever other rows and columns
 * the call has. The default mode must differ on some of these shapes, or they would prove nothing.
 */
#include "harness/draw.h"
#include "harness/equivalent.h"
#include "harness/random.h"
#include "harness/trial.h"

#include <stdio.h>
#include <stdlib.h>

static bool pieces_agree(const struct test_case *c) {
    const struct target piecewise = piecewise_target();
    const struct verdict whole = trial_digest(&host_target, c, ASKEW);
    const struct verdict pieces = trial_digest(&piecewise, c, ASKEW);
    if (passed(&whole) && passed(&pieces)) return whole.digest == pieces.digest;
    fprintf(stderr, "FAILED: %s\n", passed(&whole) ? pieces.problem : whole.problem);
    exit(EXIT_FAILURE);
}

/* Returns the number of failures. */
static int check_type(enum type type) {
    static const struct {
        int64_t m, n, k;
    } shapes[] = {{512, 40, 512}, {33, 300, 290}, {19, 18, 1500}};
    enum { TRANSPOSES = 9 };
    int failures = 0, differences = 0;
    for (int64_t draw = 0; draw < COUNT(shapes) * TRANSPOSES; draw++) {
        struct test_case c = plain_case(GEMM, type, shapes[draw / TRANSPOSES].n);
        c.m = shapes[draw / TRANSPOSES].m;
        c.k = shapes[draw / TRANSPOSES].k;
        c.entrance = draw % ENTRANCES;
        set_flags(&c, draw);
        if (!differences) differences += !pieces_agree(&c);
        c.batch_invariant = true;
        if (pieces_agree(&c)) continue;
        char text[CASE_TEXT_SIZE];
        case_format(&c, text);
        fprintf(stderr, "FAILED: other bits in pieces\n  digest --case %s\n", text);
        failures++;
    }
    if (differences) return failures;
    fprintf(stderr, "FAILED: %cgemm is invariant in the default mode too\n", "sdcz"[type]);
    return failures + 1;
}

int main(void) {
    int failures = 0;
    for (enum type type = 0; type < TYPES; type++) failures += check_type(type);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
