#include "runner.h"

#include "mixed/suites.h"
#include "suites.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FAILURES_SHOWN = 4 }; /* for each suite */

static const struct suite {
    const char *name;
    void (*try_case)(struct trial *t);
    int64_t cases;
    enum size_class size;
    bool is_exhaustive; /* so that --percent does not apply */
} suites[] = {
    {"table_cases", try_table_of_cases, 1, SMALL, true},
    {"table_formats", try_table_of_formats, 1, SMALL, true},
    {"arguments_refused", try_refusals, 1, SMALL, true},
    {"arguments_helpers", try_helpers, 1, SMALL, true},
    {"arguments_options", try_options, 1, SMALL, true},
    {"arguments_log", try_log, 1, SMALL, true},
    {"arguments_overlap", try_overlap, 2000, SMALL, false},
    {"format_codes", try_every_code, CODE_CASES, SMALL, true},
    {"format_boundaries", try_boundaries, BOUNDARY_CASES, SMALL, true},
    {"format_fill", try_fill_boundaries, FILL_BOUNDARY_CASES, SMALL, true},
    {"move_small", try_move, 3000, SMALL, false},
    {"move_large", try_move, 60, LARGE, false},
    {"move_huge", try_move, 6, BEYOND_CACHES, false},
    {"move_fill_huge", try_fill, 2, BEYOND_CACHES, false},
    {"move_fill_small", try_fill, 400, SMALL, false},
    {"move_fill_large", try_fill, 20, LARGE, false},
    {"scale_quantize_small", try_quantize, 600, SMALL, false},
    {"scale_quantize_large", try_quantize, 16, LARGE, false},
    {"scale_dequantize_small", try_dequantize, 400, SMALL, false},
    {"scale_dequantize_large", try_dequantize, 16, LARGE, false},
    {"product_small", try_product, 1500, SMALL, false},
    {"product_skinny", try_product, 600, SKINNY, false},
    {"product_large", try_product, 40, LARGE, false},
    {"product_rare", try_rare_product, RARE_PRODUCTS, SMALL, true},
    {"nibbles_move", try_move, 300, NIBBLES, false},
    {"nibbles_fill", try_fill, 100, NIBBLES, false},
    {"nibbles_quantize", try_quantize, 60, NIBBLES, false},
    {"nibbles_dequantize", try_dequantize, 60, NIBBLES, false},
    {"nibbles_product", try_product, 300, NIBBLES, false},
    {"offsets_move", try_move, 100, SPREAD_OUT, false},
    {"offsets_fill", try_fill, 30, SPREAD_OUT, false},
    {"offsets_quantize", try_quantize, 30, SPREAD_OUT, false},
    {"offsets_dequantize", try_dequantize, 30, SPREAD_OUT, false},
    {"offsets_product", try_product, 100, SPREAD_OUT, false},
    {"mixed_arguments_types", try_mixed_types, 1, SMALL, true},
    {"mixed_arguments_refused", try_mixed_refusals, 1, SMALL, true},
    {"mixed_arguments_log", try_mixed_log, 1, SMALL, true},
    {"mixed_uniform", try_mixed_uniform, 128, SMALL, false},
    {"mixed_narrow_update_small", try_mixed_update, 800, SMALL, false},
    {"mixed_narrow_update_large", try_mixed_update, 24, LARGE, false},
    {"mixed_narrow_sum_small", try_mixed_sum, 600, SMALL, false},
    {"mixed_narrow_sum_large", try_mixed_sum, 24, LARGE, false},
    {"mixed_narrow_gemm", try_mixed_gemm, 300, SMALL, false},
    {"mixed_narrow_batch", try_mixed_batch, 300, SMALL, false},
};

struct run {
    const char *program, *suite;
    const struct target *target;
    int64_t seed, percent, max_work, only_case;
    bool wants_digest, lacks_table;
    long passes, failures;
};

static struct trial trial;

static bool run_case(struct run *run, const struct suite *suite, int64_t index,
                     bool shows_failure) {
    uint64_t random = hash_pair(run->seed, index);
    for (const char *letter = suite->name; *letter; letter++) random = hash_pair(random, *letter);
    trial = (struct trial){run->target,
                           index,
                           run->max_work,
                           random,
                           suite->size,
                           .is_round = random % 4 == 0,
                           .wants_digest = run->wants_digest};
    char isa[40] = "";
    if (run->target->is_cpu) snprintf(isa, sizeof isa, "TESSERA_ISA=%s ", tsr_isa());
    snprintf(repeat_line, sizeof repeat_line,
             "  %s%s --suite=%s --seed=%" PRId64 " --max-work=%" PRId64 " --case=%" PRId64 "%s\n",
             isa, run->program, suite->name, run->seed, run->max_work, index,
             run->wants_digest ? " --digest" : "");
    trial.shows_calls = run->only_case >= 0;
    suite->try_case(&trial);
    free_trial_memory(&trial);
    run->lacks_table |= trial.lacks_table;
    if (trial.left_out) return true;
    if (run->wants_digest) printf("%016" PRIx64 " %s\n", trial.digest, trial.latest_call);
    ++*(*trial.problem ? &run->failures : &run->passes);
    if (*trial.problem && shows_failure)
        fprintf(stderr, "FAILED: %s\n  %s\n%s", trial.problem, trial.latest_call, repeat_line);
    return !*trial.problem;
}

static void run_suite(struct run *run, const struct suite *suite) {
    const bool can_map_memory = run->target->is_cpu && !around_tile_call;
    if (strncmp(suite->name, run->suite, strlen(run->suite)) != 0 ||
        (suite->size == SPREAD_OUT && !can_map_memory))
        return;
    if (run->only_case >= 0) {
        if (!suite->is_exhaustive || run->only_case < suite->cases)
            run_case(run, suite, run->only_case, true);
        return;
    }
    const int64_t count = (suite->cases * (suite->is_exhaustive ? 100 : run->percent) + 99) / 100;
    for (int64_t index = 0, failures = 0; index < count; index++)
        if (shard_takes_next_case())
            failures += !run_case(run, suite, index, failures < MOST_FAILURES_SHOWN);
}

static bool read_option(struct run *run, const char *word) {
    if (strcmp(word, "--digest") == 0) return run->wants_digest = true;
    if (strncmp(word, "--suite=", strlen("--suite=")) == 0) {
        run->suite = word + strlen("--suite=");
        return true;
    }
    return read_number(word, "--seed=", &run->seed) ||
           read_number(word, "--percent=", &run->percent) ||
           read_number(word, "--max-work=", &run->max_work) ||
           read_number(word, "--case=", &run->only_case) || read_shard(word);
}

int run_tile_tests(const struct target *target, int argc, char **argv) {
    struct run run = {argv[0], "", target, 1, 100, 1000000000, .only_case = -1};
    for (int i = 1; i < argc; i++) {
        if (read_option(&run, argv[i])) continue;
        fprintf(stderr,
                "usage: %s [--suite=NAME] [--seed=N] [--percent=N] [--max-work=N] [--case=N] "
                "[--shard=I/N] [--digest]\nSee docs/testing.md.\n",
                run.program);
        return EXIT_USAGE;
    }
    if (!prepare_run(target)) return EXIT_SKIPPED;
    for (int64_t i = 0; i < COUNT(suites); i++) run_suite(&run, &suites[i]);
    if (run.lacks_table && run.passes + run.failures == 0) return EXIT_SKIPPED;
    return conclude_run(target, run.passes, run.failures);
}
