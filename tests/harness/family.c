#include "family.h"

static case_judge *current_judge;

/* Returns false if a word makes no sense. */
static bool assign_fields(struct test_case *c, const struct options *options) {
    for (const char *const *word = options->fields; *word; word++)
        if (!case_assign(c, *word)) return false;
    return true;
}

static const char *check_fields(const struct options *options) {
    struct test_case c = plain_case(SYMV, TYPE_S, 0);
    if (!assign_fields(&c, options)) return "a field or its value is unknown; see harness/case.c";
    return options->is_described && !case_exists(&c) ? "the library has no such routine" : NULL;
}

static void run_case(const struct test_case *drawn, void *context) {
    struct run *run = context;
    struct test_case c = *drawn;
    assign_fields(&c, run->options);
    if (memcmp(&c, drawn, sizeof c) != 0) return;

    c.threads = threads_for(run, c.threads);
    char text[CASE_TEXT_SIZE];
    case_format(&c, text);
    if (!begin_described_case(run, text)) return;
    const struct verdict verdict = current_judge(run, &c);
    end_case(run, &verdict, text);
}

static void run_suite(struct run *run, int64_t suite) {
    for_each_case_of_suite(&run->selection, suite, run_case, run);
}

static void run_described_case(struct run *run) {
    struct test_case c = plain_case(SYMV, TYPE_S, 0);
    assign_fields(&c, run->options);
    run_case(&c, run);
}

struct family matrix_family_judged_by(case_judge *judge) {
    current_judge = judge;
    return (struct family){.selection = EVERY_CASE,
                           .suite_name = matrix_suite_name,
                           .run_suite = run_suite,
                           .check_fields = check_fields,
                           .run_described_case = run_described_case};
}

static struct verdict ask_oracle(const struct run *run, const struct test_case *c) {
    return trial_check(run->target, c);
}

struct family matrix_family(void) {
    return matrix_family_judged_by(ask_oracle);
}
