/* The lines under the table. */
#include "report.h"

#include "bench/cases/tiles.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A ratio from here up is a draw, within the noise of a timing. */
#define LEVEL 0.95

/* Ratios to different rivals answer different questions, so each kind has its own mean. */
static const struct {
    const char *title;
    bool has_groups; /* see name_group */
} means[RIVAL_NONE] = {
    [RIVAL_PEERS] = {"Fastest peer's time over ours", false},
    [RIVAL_COPY] = {"Copy and in-place call over _into", false},
    [RIVAL_STREAM] = {"Streaming loop over _dia", false},
    [RIVAL_USUAL_MODE] = {"Usual mode over _invariant", false},
    [RIVAL_MEMCPY] = {"Plain copy over moves", true},
    [RIVAL_ML_DTYPES] = {"ml_dtypes over conversions", true},
    [RIVAL_STAND_IN] = {"Stand-ins over conversions", true},
    [RIVAL_F32_PEERS] = {"Fastest peer's f32 product over matmul", true},
    [RIVAL_SGEMM] = {"Our sgemm over matmul", true},
    [RIVAL_NARROW_PEERS] = {"Fastest peer's narrow gemm over matmul", true},
};

struct tally {
    size_t count, level_count;
    double log_sum, worst, best;
    const struct problem *worst_problem;
};

/* Every mean is made here, so none counts a case that does nothing. */
static void add_to_tally(struct tally *tally, double figure, const struct problem *problem) {
    if (isnan(figure) || does_nothing(problem)) return;
    if (tally->count == 0 || figure < tally->worst) {
        tally->worst = figure;
        tally->worst_problem = problem;
    }
    tally->best = fmax(tally->best, figure);
    tally->count++;
    if (figure >= LEVEL) tally->level_count++;
    tally->log_sum += log(figure);
}

static double geometric_mean(const struct tally *tally) {
    return exp(tally->log_sum / (double)tally->count);
}

static void print_tally(const char *title, const struct tally *tally, struct label spell(double)) {
    if (tally->count == 0) return;
    printf("%s: geometric mean %s, worst %s (%s)\n", title, spell(geometric_mean(tally)).text,
           spell(tally->worst).text, name_case(tally->worst_problem).text);
}

/* The kin of a tile case or a geam, among those with its rival. */
static struct label name_group(const struct problem *problem) {
    const struct tile_operand *tiles = problem->tiles;
    if (formula_of(problem) == GEAM) return label_of("  %s", problem->routine->name);
    if (formula_of(problem) == TILE_PRODUCT)
        return label_of("  B in %s", tiles[TILE_B].format->name);
    if (problem->rival == RIVAL_MEMCPY)
        return label_of("  %s to %s", ref_tile_layout_names[tiles[TILE_A].layout],
                        ref_tile_layout_names[tiles[TILE_OUT].layout]);
    return label_of("  %s f32", tiles[TILE_A].format->type == TSR_F32 ? "from" : "to");
}

static void print_groups(const struct report *report, enum rival rival) {
    /* Pairs of layouts and the four geams, or else types. */
    enum { MAX_GROUPS = REF_TILE_LAYOUTS * REF_TILE_LAYOUTS + FORMAT_COUNT };
    struct label names[MAX_GROUPS];
    struct tally tallies[MAX_GROUPS] = {0};
    int count = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        if (result->problem.rival != rival) continue;
        const struct label name = name_group(&result->problem);
        int group = 0;
        while (group < count && strcmp(names[group].text, name.text) != 0) group++;
        if (group == count) names[count++] = name;
        add_to_tally(&tallies[group], ratio_of(result), &result->problem);
    }
    if (count < 2) return;
    for (int i = 0; i < count; i++) print_tally(names[i].text, &tallies[i], spell_ratio);
}

static void print_range(const char *name, const struct tally *tally, struct label spell(double)) {
    if (tally->count == 0) return;
    printf(", %s %s (%s to %s)", name, spell(geometric_mean(tally)).text, spell(tally->worst).text,
           spell(tally->best).text);
}

/* A line for each, with the geometric means and the ranges of its cases. */
static void print_sections(const struct report *report) {
    const struct result *end = report->results + report->count;
    for (const struct result *first = report->results; first < end; first++) {
        if (!starts_section(report, first)) continue;
        struct tally ratios = {0};
        struct tally shares = {0};
        const struct result *result = first;
        do {
            add_to_tally(&ratios, ratio_of(result), &result->problem);
            add_to_tally(&shares, share_of(result), &result->problem);
            result++;
        } while (result < end && !starts_section(report, result));
        printf("[%s] %td case%s", first->problem.section, result - first,
               result - first == 1 ? "" : "s");
        print_range("ratio", &ratios, spell_ratio);
        print_range("share", &shares, spell_share);
        putchar('\n');
    }
}

/* The last line of a sweep, whose cases all have the peers for their rival. */
static void print_verdict(int seed, const struct tally *ratios, size_t cases) {
    printf("Seed %d: ", seed);
    if (ratios->count == 0) {
        printf("no ratios; they need a --peer.\n");
        return;
    }
    printf("geometric mean %.2f; %zu of %zu cases (%.1f%%) at %.2f or more", geometric_mean(ratios),
           ratios->level_count, ratios->count,
           100 * (double)ratios->level_count / (double)ratios->count, LEVEL);
    if (ratios->count < cases) printf("; %zu more without a ratio", cases - ratios->count);
    printf(".\n");
}

void print_summary(const struct report *report) {
    struct tally ratios[RIVAL_COUNT] = {0};
    struct tally shares = {0};
    struct tally scaling_rates = {0};
    size_t failures = 0;
    size_t idle = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        const struct problem *problem = &result->problem;
        add_to_tally(&ratios[problem->rival], ratio_of(result), problem);
        add_to_tally(&shares, share_of(result), problem);
        if (formula_of(problem) == TILE_QUANTIZE || formula_of(problem) == TILE_DEQUANTIZE)
            add_to_tally(&scaling_rates, giga_elements_per_second(result), problem);
        if (!tessera_passed(result)) failures++;
        if (does_nothing(problem)) idle++;
    }

    putchar('\n');
    print_sections(report);
    for (enum rival rival = RIVAL_PEERS; rival < RIVAL_NONE; rival++) {
        print_tally(means[rival].title, &ratios[rival], spell_ratio);
        if (means[rival].has_groups) print_groups(report, rival);
    }
    print_tally("Gelem/s of quantize and dequantize", &scaling_rates, spell_ratio);
    print_tally("Share of the machine's limit", &shares, spell_share);
    if (idle > 0)
        printf("Left out of the means: %zu case%s with nothing to do.\n", idle,
               idle == 1 ? "" : "s");
    if (failures == 0)
        printf("Every result of Tessera's was checked and is right.\n");
    else
        printf("FAILED: %zu of %zu cases.\n", failures, report->count);
    if (report->options->sweep)
        print_verdict(report->options->seed, &ratios[RIVAL_PEERS], report->count - idle);
}
