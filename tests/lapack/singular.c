/* The singular matrices that people try first, such as [9 3; 3 1]. Their multipliers are not exact,
 * so the last pivot is 0 only if its product is rounded, as the reference's is. */
#include "harness/must.h"
#include "harness/random.h"

static int failures;

/* The matrix is [p q; q r]. */
static void check(double p, double q, double r) {
    static const char *const names[] = {"gesv", "posv", "sysv", "gbsv", "pbsv", "gtsv", "ptsv"};
    int32_t infos[COUNT(names)] = {0};
    int32_t pivots[2];
    double b[2] = {1, 1};
    must_succeed(tsr_dgesv(NULL, 2, 1, (double[]){p, q, q, r}, 2, pivots, b, 2, &infos[0]));
    must_succeed(tsr_dposv(NULL, TSR_LOWER, 2, 1, (double[]){p, q, q, r}, 2, b, 2, &infos[1]));
    must_succeed(
        tsr_dsysv(NULL, TSR_LOWER, 2, 1, (double[]){p, q, q, r}, 2, pivots, b, 2, &infos[2]));
    must_succeed(tsr_dgbsv(NULL, 2, 1, 1, 1, (double[]){0, 0, p, q, 0, q, r, 0}, 4, pivots, b, 2,
                           &infos[3]));
    must_succeed(tsr_dpbsv(NULL, TSR_LOWER, 2, 1, 1, (double[]){p, q, r, 0}, 2, b, 2, &infos[4]));
    must_succeed(
        tsr_dgtsv(NULL, 2, 1, (double[]){q}, (double[]){p, r}, (double[]){q}, b, 2, &infos[5]));
    must_succeed(tsr_dptsv(NULL, 2, 1, (double[]){p, r}, (double[]){q}, b, 2, &infos[6]));
    for (int i = 0; i < COUNT(names); i++) {
        if (infos[i] > 0) continue;
        printf("%s does not find [%g %g; %g %g] singular\n", names[i], p, q, q, r);
        failures++;
    }
}

int main(void) {
    check(9, 3, 1);
    check(1, 3, 9);
    check(9, 6, 4);
    check(4, 6, 9);
    check(36, 6, 1);
    return failures > 0;
}
