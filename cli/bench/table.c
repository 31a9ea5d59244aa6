#include "table.h"

#include "machine.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tessera.h>

enum { TIME_WIDTH = 11, FIGURE_WIDTH = 7 };

static struct {
    int case_width;
    bool has_baselines;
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

void print_table_head(const struct report *report) {
    static const char corner[] = "microseconds";
    layout.case_width = (int)strlen(corner);
    for (size_t i = 0; i < report->count; i++) {
        const struct problem *problem = &report->results[i].problem;
        int width = (int)strlen(name_case(problem).text);
        if (width > layout.case_width) layout.case_width = width;
        enum rival rival = problem->routine->operation->rival;
        layout.has_baselines |= rival != RIVAL_PEERS && rival != RIVAL_NONE;
    }

    const struct options *options = report->options;
    if (options->on_gpu)
        print_gpu(&report->gpu, options->gpu_number);
    else
        printf("Tessera %s, %s, %d thread%s, %s\n", tsr_version(), tsr_isa(), options->threads,
               options->threads == 1 ? "" : "s", cpu_model());
    if (!options->on_gpu && tsr_get_batch_invariant(NULL)) printf("gemm is batch-invariant\n");
    for (int i = 0; i < options->peer_count; i++)
        printf("peer %d: %s\n", i + 1, report->peer_paths[i]);
    printf("\n%-*s %*s", layout.case_width, corner, TIME_WIDTH, "Tessera");
    for (int i = 0; i < options->peer_count; i++) printf(" %*s %d", TIME_WIDTH - 2, "peer", i + 1);
    if (layout.has_baselines) printf(" %*s", TIME_WIDTH, "baseline");
    printf(" %*s %*s %*s%s\n", FIGURE_WIDTH, "ratio", TIME_WIDTH, "limit", FIGURE_WIDTH, "share",
           options->on_gpu ? " of" : "");
}

static void print_timing(const struct timing *timing) {
    if (timing->outcome == OUTCOME_OK)
        printf(" %*.3f", TIME_WIDTH, timing->seconds * 1e6);
    else
        printf(" %*s", TIME_WIDTH, name_outcome(timing->outcome));
}

static struct label spell_ratio(double ratio) {
    struct label label = {"-"};
    if (!isnan(ratio)) snprintf(label.text, sizeof label.text, "%.2f", ratio);
    return label;
}

static struct label spell_share(double share) {
    struct label label = {"-"};
    if (!isnan(share)) snprintf(label.text, sizeof label.text, "%.0f%%", 100 * share);
    return label;
}

void print_table_row(const struct report *report, const struct result *result) {
    printf("%-*s", layout.case_width, name_case(&result->problem).text);
    print_timing(&result->tessera);
    for (int i = 0; i < report->options->peer_count; i++) print_timing(&result->peers[i]);
    if (layout.has_baselines) print_timing(&result->baseline);
    printf(" %*s", FIGURE_WIDTH, spell_ratio(ratio_of(result)).text);
    print_timing(&result->limit);
    printf(" %*s", FIGURE_WIDTH, spell_share(share_of(result)).text);
    if (result->bound) printf(" %s", result->bound);
    putchar('\n');
}

struct tally {
    double log_sum, worst;
    size_t count;
    const struct problem *worst_problem;
};

static void add_to_tally(struct tally *tally, double figure, const struct problem *problem) {
    if (isnan(figure)) return;
    if (tally->count++ == 0 || figure < tally->worst) {
        tally->worst = figure;
        tally->worst_problem = problem;
    }
    tally->log_sum += log(figure);
}

static void print_tally(const char *title, const struct tally *tally, struct label spell(double)) {
    if (tally->count == 0) return;
    printf("%s: geometric mean %s, worst %s (%s)\n", title,
           spell(exp(tally->log_sum / (double)tally->count)).text, spell(tally->worst).text,
           name_case(tally->worst_problem).text);
}

/* Ratios to different rivals answer different questions, so each kind has its own mean. */
void print_table_summary(const struct report *report) {
    struct tally ratios[RIVAL_COUNT] = {0}, shares = {0};
    size_t failures = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        const struct problem *problem = &result->problem;
        add_to_tally(&ratios[problem->routine->operation->rival], ratio_of(result), problem);
        add_to_tally(&shares, share_of(result), problem);
        failures += !tessera_passed(result);
    }
    putchar('\n');
    print_tally("Fastest peer's time over ours", &ratios[RIVAL_PEERS], spell_ratio);
    print_tally("Copy and in-place call over _into", &ratios[RIVAL_COPY], spell_ratio);
    print_tally("Streaming loop over _dia", &ratios[RIVAL_STREAM], spell_ratio);
    print_tally("Usual mode over _invariant", &ratios[RIVAL_USUAL_MODE], spell_ratio);
    print_tally("Share of the machine's limit", &shares, spell_share);
    if (failures == 0)
        printf("Every result of Tessera's was checked and is right.\n");
    else
        printf("FAILED: %zu of %zu cases.\n", failures, report->count);
}
