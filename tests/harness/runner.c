#include "runner.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FAILURES_SHOWN = 4 }; /* for each routine, so that one fault hides no other */

static const char usage[] =
    "usage: %s [--suite=NAME] [--seed=N] [--percent=N] [--max-work=N] [--shard=I/N]\n"
    "          [FIELD=VALUE...]\n"
    "       %s --case FIELD=VALUE...\n"
    "The first form draws cases and keeps those that match, such as routine=symm type=z.\n"
    "The second runs one case. See docs/testing.md.\n";

struct run {
    const char *program;
    const struct target *target;
    case_judge *judge;
    char **words; /* the arguments; those of the form FIELD=VALUE describe the cases */
    long passes, failures;
    long failures_of[ALL_ROUTINES];
};

char repeat_line[REPEAT_LINE_SIZE];

static void report_crash(int number) {
    static const char crashed[] = "FAILED: the case crashed\n";
    if (write(STDERR_FILENO, crashed, sizeof crashed - 1) < 0 ||
        write(STDERR_FILENO, repeat_line, strlen(repeat_line)) < 0)
        _exit(EXIT_FAILURE);
    raise(number);
}

static void catch_crashes(void) {
    static char stack[1 << 16]; /* for when the crash is an overflow of the usual one */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = report_crash,
                                     .sa_flags = SA_RESETHAND | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
}

static bool assign_fields(struct test_case *c, char **words) {
    for (; *words; words++)
        if (**words != '-' && !case_assign(c, *words)) return false;
    return true;
}

static void run_case(const struct test_case *c, void *context) {
    struct run *run = context;
    struct test_case wanted = *c;
    assign_fields(&wanted, run->words);
    if (memcmp(&wanted, c, sizeof wanted) != 0 || !shard_takes_next_case()) return;

    char text[CASE_TEXT_SIZE];
    case_format(c, text);
    if (run->target->is_cpu)
        snprintf(repeat_line, sizeof repeat_line, "  TESSERA_ISA=%s %s --case %s\n", tsr_isa(),
                 run->program, text);
    else
        snprintf(repeat_line, sizeof repeat_line, "  %s --case %s\n", run->program, text);
    const struct verdict verdict = run->judge(run->target, c);
    ++*(passed(&verdict) ? &run->passes : &run->failures);
    if (!passed(&verdict) && ++run->failures_of[c->routine] <= MOST_FAILURES_SHOWN)
        fprintf(stderr, "FAILED: %s\n%s", verdict.problem, repeat_line);
}

bool read_number(const char *word, const char *option, int64_t *number) {
    if (strncmp(word, option, strlen(option)) != 0) return false;
    const char *digits = word + strlen(option);
    char *end = NULL;
    *number = strtoll(digits, &end, 10);
    return end != digits && *end == '\0';
}

static struct { int64_t number, count, cases_seen; } shard = {.number = 1, .count = 1};

bool read_shard(const char *word) {
    static const char option[] = "--shard=";
    if (strncmp(word, option, strlen(option)) != 0) return false;
    char *rest = NULL;
    shard.number = strtoll(word + strlen(option), &rest, 10);
    return read_number(rest, "/", &shard.count) && shard.number >= 1 && shard.number <= shard.count;
}

/* The large cases of a suite follow each other, so taking turns shares the time out evenly. */
bool shard_takes_next_case(void) { return shard.cases_seen++ % shard.count == shard.number - 1; }

static bool read_options(char **words, struct selection *selection, bool *one_case) {
    for (; *words; words++) {
        if (strcmp(*words, "--case") == 0)
            *one_case = true;
        else if (strncmp(*words, "--suite=", strlen("--suite=")) == 0)
            selection->suite = *words + strlen("--suite=");
        else if (**words == '-' && !read_number(*words, "--seed=", &selection->seed) &&
                 !read_number(*words, "--percent=", &selection->percent) &&
                 !read_number(*words, "--max-work=", &selection->max_work) && !read_shard(*words))
            return false;
    }
    return true;
}

bool prepare_run(const struct target *target) {
    const char *isa = getenv("TESSERA_ISA");
    if (target->is_cpu && isa && *isa && strcmp(isa, tsr_isa()) != 0) {
        fprintf(stderr, "skipped: this processor cannot run the %s kernels\n", isa);
        return false;
    }

    /* Fresh pages for each case's arrays would take a third of the time. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 1 << 28);
    catch_crashes();
    return true;
}

int conclude_run(const struct target *target, long passes, long failures) {
    fprintf(stderr, "%s: %ld passed, %ld failed\n", target->is_cpu ? tsr_isa() : "device", passes,
            failures);
    return passes > 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_cases(int argc, char **argv, const struct target *target, struct selection selection,
              case_judge *judge) {
    struct run run = {argv[0], target, judge, argv + (argc > 0), 0, 0, {0}};
    struct test_case given = plain_case(SYMV, TYPE_S, 0);
    bool one_case = false;
    if (!read_options(run.words, &selection, &one_case) || !assign_fields(&given, run.words) ||
        (one_case && !case_exists(&given))) {
        fprintf(stderr, usage, run.program, run.program);
        return EXIT_USAGE;
    }
    if (!prepare_run(target)) return EXIT_SKIPPED;
    selection.cpu = target->is_cpu;
    if (one_case)
        run_case(&given, &run);
    else
        for_each_case(&selection, run_case, &run);
    return conclude_run(target, run.passes, run.failures);
}
