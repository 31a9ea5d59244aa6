#include "result.h"

#include <math.h>

const char *name_outcome(enum outcome outcome) {
    static const char *const names[] = {
        [OUTCOME_NOT_RUN] = "-",       [OUTCOME_OK] = "ok",         [OUTCOME_WRONG] = "wrong",
        [OUTCOME_MISSING] = "missing", [OUTCOME_FAILED] = "failed",
    };
    return names[outcome];
}

bool tessera_passed(const struct result *result) {
    enum outcome baseline = result->baseline.outcome;
    return result->tessera.outcome == OUTCOME_OK && result->limit.outcome == OUTCOME_OK &&
           (baseline == OUTCOME_OK || baseline == OUTCOME_NOT_RUN ||
            is_python(result->problem.rival));
}

double seconds_of(const struct timing *timing) {
    return timing->outcome == OUTCOME_OK ? timing->seconds : NAN;
}

double ratio_of(const struct result *result) {
    double fastest = seconds_of(&result->baseline);
    /* fmin passes over a NaN. */
    for (int i = 0; i < MAX_PEERS; i++) fastest = fmin(fastest, seconds_of(&result->peers[i]));
    return fastest / seconds_of(&result->tessera);
}

double share_of(const struct result *result) {
    return seconds_of(&result->limit) / seconds_of(&result->tessera);
}
