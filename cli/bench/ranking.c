#include "ranking.h"

#include "table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A ratio from here up is a draw, within the noise of a timing. */
#define LEVEL 0.95

static int compare_figures(double a, double b) {
    if (isnan(a) || isnan(b)) return !isnan(b) - !isnan(a);
    return (a > b) - (a < b);
}

/* Failures, then by ratio, then the cases that have none by their share of the limit. */
static int compare_results(const void *a, const void *b) {
    int order = tessera_passed(a) - tessera_passed(b);
    if (order == 0) order = compare_figures(ratio_of(a), ratio_of(b));
    return order ? order : compare_figures(share_of(a), share_of(b));
}

static void print_verdict(const struct report *report) {
    size_t rated = 0, level = 0;
    double log_sum = 0;
    for (size_t i = 0; i < report->count; i++) {
        double ratio = ratio_of(&report->results[i]);
        if (isnan(ratio)) continue;
        rated++;
        level += ratio >= LEVEL;
        log_sum += log(ratio);
    }
    printf("Seed %d: ", report->options->seed);
    if (rated == 0) {
        printf("no ratios; they need a --peer.\n");
        return;
    }
    printf("geometric mean %.2f; %zu of %zu cases (%.1f%%) at %.2f or more",
           exp(log_sum / (double)rated), level, rated, 100 * (double)level / (double)rated, LEVEL);
    if (rated < report->count) printf("; %zu more without a ratio", report->count - rated);
    printf(".\n");
}

void print_ranking(struct report *report) {
    qsort(report->results, report->count, sizeof *report->results, compare_results);
    for (size_t i = 0; i < report->count; i++) print_table_row(report, &report->results[i]);
    print_table_summary(report);
    print_verdict(report);
}
