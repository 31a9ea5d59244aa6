#include "report.h"

#include "bench/cases/tiles.h"
#include "machine.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tessera.h>

enum { TIME_WIDTH = 11, FIGURE_WIDTH = 7, RATE_WIDTH = 17 };

static const char corner[] = "microseconds";

static struct {
    int case_width;
    bool has_baselines, has_rates, wants_python;
} layout;

static void print_gpu(const struct gpu_survey *gpu, int number) {
    printf("Tessera %s, cuda:%d, %s\n", tsr_version(), number, gpu->name.text);
    if (!isnan(gpu->bytes_per_second))
        printf("bandwidth: %.0f GB/s, read and written by a copy\n", gpu->bytes_per_second * 1e-9);
    for (int type = 0; type < TYPE_COUNT; type++)
        if (!isnan(gpu->flops_per_second[type]))
            printf("peak: %.0f Gflop/s in %cgemm\n", gpu->flops_per_second[type] * 1e-9,
                   TYPE_LETTERS[type]);
}

static void lay_out_table(const struct report *report) {
    layout.case_width = (int)strlen(corner);
    for (size_t i = 0; i < report->count; i++) {
        const struct problem *problem = &report->results[i].problem;
        int width = (int)strlen(name_case(problem).text);
        if (width > layout.case_width) layout.case_width = width;
        if (!is_peers(problem->rival) && problem->rival != RIVAL_NONE) layout.has_baselines = true;
        if (has_rate(problem->routine->operation)) layout.has_rates = true;
        if (is_python(problem->rival)) layout.wants_python = true;
    }
}

void print_table_head(const struct report *report) {
    lay_out_table(report);
    const struct options *options = report->options;
    if (options->on_gpu)
        print_gpu(&report->gpu, options->gpu_number);
    else
        printf("Tessera %s, %s, %d thread%s, %s\n", tsr_version(), tsr_isa(), options->threads,
               options->threads == 1 ? "" : "s", cpu_model());
    if (!options->on_gpu && tsr_get_batch_invariant(NULL)) printf("gemm is batch-invariant\n");
    for (int i = 0; i < options->peer_count; i++)
        printf("peer %d: %s\n", i + 1, report->peer_paths[i]);
    if (*report->python_libraries)
        printf("Python: %s\n", report->python_libraries);
    else if (layout.wants_python)
        printf("Python: missing; for the conversions' ratios, --python names one with ml_dtypes\n");
    printf("\n%-*s %*s", layout.case_width, corner, TIME_WIDTH, "Tessera");
    for (int i = 0; i < options->peer_count; i++) printf(" %*s %d", TIME_WIDTH - 2, "peer", i + 1);
    if (layout.has_baselines) printf(" %*s", TIME_WIDTH, "baseline");
    printf(" %*s", FIGURE_WIDTH, "ratio");
    if (layout.has_rates) printf(" %*s", RATE_WIDTH, "rate");
    printf(" %*s %*s%s\n", TIME_WIDTH, "limit", FIGURE_WIDTH, "share",
           options->on_gpu ? " of" : "");
}

static void print_timing(const struct timing *timing) {
    if (timing->outcome == OUTCOME_OK)
        printf(" %*.3f", TIME_WIDTH, timing->seconds * 1e6);
    else
        printf(" %*s", TIME_WIDTH, name_outcome(timing->outcome));
}

struct label spell_ratio(double ratio) {
    return isnan(ratio) ? label_of("-") : label_of("%.2f", ratio);
}

struct label spell_share(double share) {
    return isnan(share) ? label_of("-") : label_of("%.0f%%", 100 * share);
}

double giga_elements_per_second(const struct result *result) {
    return 1e-9 * result->problem.m * result->problem.n / seconds_of(&result->tessera);
}

static struct label spell_rate(const struct result *result) {
    const struct problem *problem = &result->problem;
    const struct cost *cost = &problem->cost;
    double nanoseconds = 1e9 * seconds_of(&result->tessera);
    if (!has_rate(problem->routine->operation) || isnan(nanoseconds)) return label_of("-");
    if (formula_of(problem) == TILE_PRODUCT)
        return label_of("%.1f Gflop/s", cost->flops / nanoseconds);
    if (problem->rival == RIVAL_MEMCPY || formula_of(problem) == GEAM)
        return label_of("%.1f GB/s   ", (cost->bytes_read + cost->bytes_written) / 2 / nanoseconds);
    return label_of("%.2f Gelem/s", giga_elements_per_second(result));
}

void print_table_row(const struct report *report, const struct result *result) {
    if (starts_section(report, result)) printf("[%s]\n", result->problem.section);
    printf("%-*s", layout.case_width, name_case(&result->problem).text);
    print_timing(&result->tessera);
    for (int i = 0; i < report->options->peer_count; i++) print_timing(&result->peers[i]);
    if (layout.has_baselines) print_timing(&result->baseline);
    printf(" %*s", FIGURE_WIDTH, spell_ratio(ratio_of(result)).text);
    if (layout.has_rates) printf(" %*s", RATE_WIDTH, spell_rate(result).text);
    print_timing(&result->limit);
    printf(" %*s", FIGURE_WIDTH, spell_share(share_of(result)).text);
    if (result->bound) printf(" %s", result->bound);
    if (result->problem.rival == RIVAL_STAND_IN && *report->python_libraries)
        printf(" stand-in: %s", narrow_format(&result->problem)->dtype);
    putchar('\n');
}
