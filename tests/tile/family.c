#include "family.h"

#include "mixed/suites.h"
#include "suites.h"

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
    {"mixed_narrow_batch_listed", try_mixed_list, 150, SMALL, false},
};

static const char *suite_name(int64_t suite) {
    return suite < COUNT(suites) ? suites[suite].name : NULL;
}

/* A case finds out how much work it has only as it is drawn, and then leaves itself out. */
static void run_case(struct run *run, const struct suite *suite, int64_t index) {
    if (!begin_case(run, 0)) return;
    const uint64_t random = hash_text(hash_pair(run->selection.seed, index), suite->name);
    struct trial trial = {.run = run,
                          .target = run->target,
                          .index = index,
                          .max_work = run->selection.max_work,
                          .random = random,
                          .size = suite->size,
                          .is_round = random % 4 == 0,
                          .wants_digest = run->options->prints_digests,
                          .shows_calls = run->options->case_number != NOT_GIVEN};
    suite->try_case(&trial);
    free_trial_memory(&trial);
    if (trial.lacks_table) skip_case(run);
    if (trial.left_out) return;
    struct verdict verdict = {.digest = trial.digest};
    memcpy(verdict.problem, trial.problem, sizeof verdict.problem);
    end_case(run, &verdict, trial.latest_call);
}

static void run_suite(struct run *run, int64_t number) {
    const struct suite *suite = &suites[number];
    const bool can_map_memory = run->selection.cpu && !around_tile_call;
    if (suite->size == SPREAD_OUT && !can_map_memory) return;
    const int64_t cases = suite->is_exhaustive ? suite->cases : cases_to_offer(run, suite->cases);
    for (int64_t index = 0; index < cases; index++) run_case(run, suite, index);
}

struct family tile_family(void) {
    return (struct family){.selection = {.seed = 1, .percent = 100, .max_work = 1000000000},
                           .suite_name = suite_name,
                           .run_suite = run_suite};
}
