#include "runner.h"

#include "repeat.h"
#include "target.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FAILURES_SHOWN = 6 }; /* for each suite, so that one fault hides no other */

/* ---- Options ---- */

static bool has_selected_suite(const struct family *family, const struct selection *selection) {
    for (int64_t suite = 0; family->suite_name(suite); suite++)
        if (selects_suite(selection, family->suite_name(suite))) return true;
    return false;
}

bool read_options(struct options *options, const struct family *family, int argc, char **argv) {
    *options = (struct options){.program = argv[0],
                                .selection = family->selection,
                                .shard = 1,
                                .shards = 1,
                                .case_number = NOT_GIVEN,
                                .prints_digests = family->prints_digests,
                                .threads = NOT_GIVEN,
                                .calls = family->calls ? family->calls : NOT_GIVEN,
                                .device = NOT_GIVEN};
    if (!parse_options(options, argc, argv)) return false;
    if (!has_selected_suite(family, &options->selection))
        return refuse_options(options, "no suite's name starts with %s", options->selection.suite);
    if (!family->calls && options->calls != NOT_GIVEN)
        return refuse_options(options, "--calls is only for the programs of random calls");
    if (!options->fields[0] && !options->is_described) return true;
    if (!family->check_fields)
        return refuse_options(options, "these cases have no fields; choose one with --case=N");
    const char *problem = family->check_fields(options);
    return !problem || refuse_options(options, "%s", problem);
}

int threads_for(const struct run *run, int64_t drawn) {
    return (int)(run->options->threads == NOT_GIVEN ? drawn : run->options->threads);
}

/* ---- Cases ---- */

int64_t cases_to_offer(const struct run *run, int64_t cases) {
    if (run->options->case_number != NOT_GIVEN) return run->options->case_number + 1;
    return sample_size(&run->selection, cases);
}

bool wants_more_cases(const struct run *run) {
    if (run->takes_one_case && run->eligible > 0) return false;
    return run->options->case_number == NOT_GIVEN || run->offered <= run->options->case_number;
}

static bool takes_case(struct run *run, int64_t work) {
    const struct options *options = run->options;
    if (!wants_more_cases(run)) return false;
    const int64_t number = run->offered++;
    if (options->case_number != NOT_GIVEN && number != options->case_number) return false;
    if (work > run->selection.max_work) return false;
    run->eligible++;
    /* The large cases of a suite follow each other, so taking turns shares the time out evenly. */
    return run->turns++ % options->shards == options->shard - 1;
}

static void set_target(struct run *run, const struct target *target) {
    run->target = target;
    run->gpu = target->is_cpu ? NULL : target->handle;
}

/* The choice is the options that pick this case and no other. */
static void prepare_case(struct run *run, const char *choice, uint64_t hash) {
    if (run->choose_target) set_target(run, run->choose_target(hash));
    set_repeat_command(run->options, run->target->is_cpu, choice);
}

bool begin_case(struct run *run, int64_t work) {
    if (!takes_case(run, work)) return false;
    const struct selection *selection = &run->selection;
    const int64_t number = run->offered - 1;
    char limit[40] = "";
    if (selection->max_work != INT64_MAX)
        snprintf(limit, sizeof limit, " --max-work=%" PRId64, selection->max_work);
    char choice[CHOICE_SIZE];
    snprintf(choice, sizeof choice, "--suite=%s --seed=%" PRId64 "%s --case=%" PRId64, run->suite,
             selection->seed, limit, number);
    prepare_case(run, choice, hash_text(hash_pair(selection->seed, number), run->suite));
    return true;
}

bool begin_described_case(struct run *run, const char *fields) {
    if (!takes_case(run, 0)) return false;
    char choice[CHOICE_SIZE];
    snprintf(choice, sizeof choice, "--case %s", fields);
    prepare_case(run, choice, hash_text(0, fields));
    return true;
}

/* Returns whether it has been shown. */
static bool count_failure(struct run *run, const char *problem) {
    run->failures++;
    if (++run->suite_failures > MOST_FAILURES_SHOWN) return false;
    fprintf(stderr, "FAILED: %s\n%s", problem, repeat_command());
    return true;
}

void count_check(struct run *run, const char *problem) {
    if (problem)
        count_failure(run, problem);
    else
        run->passes++;
}

void end_case(struct run *run, const struct verdict *verdict, const char *description) {
    if (run->options->prints_digests) printf("%016" PRIx64 " %s\n", verdict->digest, description);
    if (passed(verdict))
        run->passes++;
    else if (count_failure(run, verdict->problem) && !strstr(repeat_command(), description))
        fprintf(stderr, "  in %s\n", description);
}

void skip_case(struct run *run) { run->skips++; }

/* ---- Suites ---- */

static void start_suite(struct run *run, const char *name) {
    run->suite = name;
    run->selection = run->options->selection;
    run->selection.cpu = run->target->is_cpu;
    run->offered = 0;
    run->eligible = 0;
    run->suite_failures = 0;
    run->takes_one_case = false;
}

/* A small sample may miss a suite of few cases, which then gets its first. That case may have no
 * recorded digest, so a run that prints them goes without. */
static void run_suite(struct run *run, const struct family *family, int64_t suite) {
    const struct options *options = run->options;
    start_suite(run, family->suite_name(suite));
    family->run_suite(run, suite);
    if (run->eligible > 0 || options->selection.percent >= 100) return;
    if (options->prints_digests || options->fields[0] || options->case_number != NOT_GIVEN) return;
    start_suite(run, family->suite_name(suite));
    run->selection.percent = 100;
    run->takes_one_case = true;
    family->run_suite(run, suite);
}

static bool has_wanted_kernels(void) {
    const char *isa = getenv("TESSERA_ISA");
    if (!isa || !*isa || strcmp(isa, tsr_isa()) == 0) return true;
    fprintf(stderr, "skipped: this processor cannot run the %s kernels\n", isa);
    return false;
}

/* A run in which nothing passed has failed, unless its cases could not run here. */
static int conclude(const struct run *run) {
    if (run->skips > 0 && run->passes + run->failures == 0) return EXIT_SKIPPED;
    fprintf(stderr, "%s: %ld passed, %ld failed\n", run->target->is_cpu ? tsr_isa() : "device",
            run->passes, run->failures);
    return run->passes > 0 && run->failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_family(const struct family *family, const struct options *options,
               const struct target *target,
               const struct target *(*choose_target)(uint64_t hash_of_case)) {
    if (target->is_cpu && !has_wanted_kernels()) return EXIT_SKIPPED;
    /* Fresh pages for each case's arrays would take a third of the time. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 1 << 28);
    report_fatal_signals();

    struct run run = {.options = options, .choose_target = choose_target};
    set_target(&run, target);
    if (options->is_described) {
        start_suite(&run, "");
        family->run_described_case(&run);
        return conclude(&run);
    }
    for (int64_t suite = 0; family->suite_name(suite); suite++)
        if (selects_suite(&options->selection, family->suite_name(suite)))
            run_suite(&run, family, suite);
    return conclude(&run);
}

int run_on_target(const struct family *family, const struct target *target, int argc, char **argv) {
    struct options options;
    if (!read_options(&options, family, argc, argv)) return EXIT_USAGE;
    if (options.device != NOT_GIVEN || options.is_pooled) {
        refuse_options(&options, "--device and --pooled are for the programs that use CUDA");
        return EXIT_USAGE;
    }
    return run_family(family, &options, target, NULL);
}

int run_on_cpu(const struct family *family, int argc, char **argv) {
    return run_on_target(family, &host_target, argc, argv);
}
