#include "table.h"

#include "machine.h"
#include "tile/problem.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tessera.h>

enum { TIME_WIDTH = 11, FIGURE_WIDTH = 7, RATE_WIDTH = 17 };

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

void print_table_head(const struct report *report) {
    static const char corner[] = "microseconds";
    layout.case_width = (int)strlen(corner);
    for (size_t i = 0; i < report->count; i++) {
        const struct problem *problem = &report->results[i].problem;
        int width = (int)strlen(name_case(problem).text);
        if (width > layout.case_width) layout.case_width = width;
        layout.has_baselines |= !is_peers(problem->rival) && problem->rival != RIVAL_NONE;
        layout.has_rates |= is_tile_case(problem);
        layout.wants_python |= is_python(problem->rival);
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

static double giga_elements_per_second(const struct result *result) {
    return 1e-9 * result->problem.m * result->problem.n / seconds_of(&result->tessera);
}

static struct label spell_rate(const struct result *result) {
    const struct problem *problem = &result->problem;
    double nanoseconds = 1e9 * seconds_of(&result->tessera);
    struct label label = {"-"};
    if (!is_tile_case(problem) || isnan(nanoseconds)) return label;
    if (problem->k)
        snprintf(label.text, sizeof label.text, "%.1f Gflop/s", flops(problem) / nanoseconds);
    else if (problem->rival == RIVAL_MEMCPY || problem->routine->operation->formula == GEAM)
        snprintf(label.text, sizeof label.text, "%.1f GB/s   ",
                 (bytes_read(problem) + bytes_written(problem)) / 2 / nanoseconds);
    else
        snprintf(label.text, sizeof label.text, "%.2f Gelem/s", giga_elements_per_second(result));
    return label;
}

void print_table_row(const struct report *report, const struct result *result) {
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

/* The kin of a tile case among those with its rival. */
static struct label name_group(const struct problem *problem) {
    const struct tile_operand *tiles = problem->tiles;
    struct label label;
    if (problem->routine->operation->formula == GEAM)
        snprintf(label.text, sizeof label.text, "  %s", problem->routine->name);
    else if (problem->rival == RIVAL_MEMCPY)
        snprintf(label.text, sizeof label.text, "  %s to %s", layout_names[tiles[TILE_A].layout],
                 layout_names[tiles[TILE_OUT].layout]);
    else if (problem->k)
        snprintf(label.text, sizeof label.text, "  B in %s", tiles[TILE_B].format->name);
    else
        snprintf(label.text, sizeof label.text, "  %s f32",
                 tiles[TILE_A].format->type == TSR_F32 ? "from" : "to");
    return label;
}

static void print_groups(const struct report *report, enum rival rival) {
    enum { MAX_GROUPS = LAYOUT_COUNT * LAYOUT_COUNT + FORMAT_COUNT };
    struct label names[MAX_GROUPS];
    struct tally tallies[MAX_GROUPS] = {0};
    int count = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        if (result->problem.rival != rival) continue;
        int group = 0;
        names[count] = name_group(&result->problem);
        while (strcmp(names[group].text, names[count].text) != 0) group++;
        count += group == count;
        add_to_tally(&tallies[group], ratio_of(result), &result->problem);
    }
    for (int i = 0; i < count && count > 1; i++)
        print_tally(names[i].text, &tallies[i], spell_ratio);
}

/* Ratios to different rivals answer different questions, so each kind has its own mean. */
void print_table_summary(const struct report *report) {
    static const char *const titles[RIVAL_NONE] = {
        [RIVAL_PEERS] = "Fastest peer's time over ours",
        [RIVAL_COPY] = "Copy and in-place call over _into",
        [RIVAL_STREAM] = "Streaming loop over _dia",
        [RIVAL_USUAL_MODE] = "Usual mode over _invariant",
        [RIVAL_MEMCPY] = "Plain copy over moves",
        [RIVAL_ML_DTYPES] = "ml_dtypes over conversions",
        [RIVAL_STAND_IN] = "Stand-ins over conversions",
        [RIVAL_F32_PEERS] = "Fastest peer's f32 product over matmul",
        [RIVAL_SGEMM] = "Our sgemm over matmul",
        [RIVAL_NARROW_PEERS] = "Fastest peer's narrow gemm over matmul",
    };
    struct tally ratios[RIVAL_COUNT] = {0}, shares = {0}, scaling = {0};
    size_t failures = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        const struct problem *problem = &result->problem;
        add_to_tally(&ratios[problem->rival], ratio_of(result), problem);
        enum formula formula = problem->routine->operation->formula;
        if (formula == TILE_QUANTIZE || formula == TILE_DEQUANTIZE)
            add_to_tally(&scaling, giga_elements_per_second(result), problem);
        add_to_tally(&shares, share_of(result), problem);
        failures += !tessera_passed(result);
    }
    putchar('\n');
    for (enum rival rival = RIVAL_PEERS; rival < RIVAL_NONE; rival++) {
        print_tally(titles[rival], &ratios[rival], spell_ratio);
        if (rival >= RIVAL_MEMCPY) print_groups(report, rival);
    }
    print_tally("Gelem/s of quantize and dequantize", &scaling, spell_ratio);
    print_tally("Share of the machine's limit", &shares, spell_share);
    if (failures == 0)
        printf("Every result of Tessera's was checked and is right.\n");
    else
        printf("FAILED: %zu of %zu cases.\n", failures, report->count);
}
