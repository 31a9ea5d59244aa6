#include "runner.h"

#include "suites.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_FAILURES_SHOWN = 12 };

static const char usage[] =
    "usage: %s [--suite=NAME] [--seed=N] [--percent=N] [--max-work=N] [--shard=I/N]\n"
    "          [FIELD=VALUE...]\n"
    "       %s --case FIELD=VALUE...\n"
    "A batch also has the fields form (strided, listed or grouped), count and groups.\n";
static const char *const form_words[FORMS] = {"form=strided", "form=listed", "form=grouped"};

struct run {
    const struct target *target;
    char **words;
    long passes, failures;
};

static bool assign_field(struct batch_case *b, const char *word) {
    for (int form = 0; form < FORMS; form++) {
        if (strcmp(word, form_words[form]) != 0) continue;
        b->form = form;
        return true;
    }
    return read_number(word, "count=", &b->count) || read_number(word, "groups=", &b->groups) ||
           case_assign(&b->c, word);
}

static void run_batch(const struct batch_case *b, void *context) {
    struct run *run = context;
    struct batch_case wanted = *b;
    for (char **word = run->words + 1; *word; word++) assign_field(&wanted, *word);
    if (memcmp(&wanted, b, sizeof wanted) != 0 || !shard_takes_next_case()) return;

    char text[CASE_TEXT_SIZE];
    case_format(&b->c, text);
    const bool cpu = run->target->is_cpu;
    snprintf(repeat_line, sizeof repeat_line,
             "  %s%s %s --case %s %s count=%" PRId64 " groups=%" PRId64 "\n",
             cpu ? "TESSERA_ISA=" : "", cpu ? tsr_isa() : "", run->words[0], text,
             form_words[b->form], b->count, b->groups);
    const struct verdict verdict = batch_check(run->target, b);
    if (passed(&verdict))
        run->passes++;
    else if (++run->failures <= MOST_FAILURES_SHOWN)
        fprintf(stderr, "FAILED: %s\n%s", verdict.problem, repeat_line);
}

int run_batched_tests(const struct target *target, int argc, char **argv) {
    struct selection selection = {"", 1, 100, INT64_MAX, target->is_cpu};
    struct batch_case given = {plain_case(GEMM, TYPE_S, 0), STRIDED, 1, 1};
    bool one_case = false, understood = true, filters = false;
    for (int i = 1; i < argc && understood; i++) {
        const char *word = argv[i];
        filters |= *word != '-';
        if (strcmp(word, "--case") == 0)
            one_case = true;
        else if (strncmp(word, "--suite=", strlen("--suite=")) == 0)
            selection.suite = word + strlen("--suite=");
        else
            understood = read_number(word, "--seed=", &selection.seed) ||
                         read_number(word, "--percent=", &selection.percent) ||
                         read_number(word, "--max-work=", &selection.max_work) ||
                         read_shard(word) || assign_field(&given, word);
    }
    if (!understood || given.count < 0 || given.groups < 1 ||
        (one_case && !batch_exists(&given.c, given.form))) {
        fprintf(stderr, usage, argv[0], argv[0]);
        return EXIT_USAGE;
    }
    if (!prepare_run(target)) return EXIT_SKIPPED;

    struct run run = {target, argv, 0, 0};
    if (one_case)
        run_batch(&given, &run);
    else
        for_each_batch(&selection, run_batch, &run);
    if (!one_case && !filters &&
        strncmp("arguments", selection.suite, strlen(selection.suite)) == 0 &&
        shard_takes_next_case())
        check_batch_arguments(target, &run.passes, &run.failures);
    return conclude_run(target, run.passes, run.failures);
}
