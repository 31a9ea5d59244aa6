#include "result.h"

#include <math.h>
#include <string.h>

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

bool starts_section(const struct report *report, const struct result *result) {
    const char *before = result == report->results ? "" : result[-1].problem.section;
    return strcmp(result->problem.section, before) != 0;
}

/* A NaN comes last. */
static int compare_figures(double a, double b) {
    if (isnan(a)) a = INFINITY;
    if (isnan(b)) b = INFINITY;
    if (a == b) return 0;
    return a < b ? -1 : 1;
}

static int compare_results(const void *a, const void *b) {
    if (tessera_passed(a) != tessera_passed(b)) return tessera_passed(a) ? 1 : -1;
    int order = compare_figures(ratio_of(a), ratio_of(b));
    return order ? order : compare_figures(share_of(a), share_of(b));
}

void sort_worst_first(struct report *report) {
    qsort(report->results, report->count, sizeof *report->results, compare_results);
}
