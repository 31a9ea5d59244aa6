#include "family.h"

#include "suites.h"
#include "trial.h"

static bool spreads_columns;

/* Returns false if a word makes no sense. */
static bool assign_fields(struct lapack_case *c, const struct options *options) {
    for (const char *const *word = options->fields; *word; word++)
        if (!fields_assign(lapack_fields, c, *word)) return false;
    return true;
}

/* Its m may be left out if it is n. */
static struct lapack_case described_case(const struct options *options) {
    struct lapack_case c = BLANK_LAPACK_CASE;
    assign_fields(&c, options);
    if (c.routine < LAPACK_ROUTINES && !has_argument(&c, "m") && action_of(&c) != EXCHANGES)
        c.m = c.n;
    return c;
}

const char *check_lapack_fields(const struct options *options) {
    struct lapack_case c = BLANK_LAPACK_CASE;
    if (!assign_fields(&c, options)) return "a field or its value is unknown; see lapack/case.c";
    c = described_case(options);
    if (options->is_described && !lapack_case_exists(&c))
        return "the routine, type, flags, sizes and data do not go together";
    return NULL;
}

bool matches_fields(const struct run *run, const struct lapack_case *c) {
    struct lapack_case selected = *c;
    assign_fields(&selected, run->options);
    return memcmp(&selected, c, sizeof *c) == 0;
}

void describe_lapack_case(const struct lapack_case *c, char text[CASE_TEXT_SIZE]) {
    fields_format(lapack_fields, c, &BLANK_LAPACK_CASE, text);
}

static void run_case(struct run *run, struct lapack_case c) {
    c.threads = threads_for(run, c.threads);
    c.far |= spreads_columns;
    char text[CASE_TEXT_SIZE];
    describe_lapack_case(&c, text);
    if (!begin_described_case(run, text)) return;
    const struct lapack_case again = in_other_settings(&c);
    const struct verdict verdict = check_lapack_case(&c, &again);
    end_case(run, &verdict, text);
}

static void run_suite(struct run *run, int64_t suite) {
    const int64_t cases = cases_to_offer(run, lapack_suite_cases(suite));
    for (int64_t index = 0; index < cases && wants_more_cases(run); index++) {
        const struct lapack_case c = draw_lapack_case(suite, run->selection.seed, index);
        if (lapack_work(&c) <= run->selection.max_work && matches_fields(run, &c)) run_case(run, c);
    }
}

static void run_described_case(struct run *run) { run_case(run, described_case(run->options)); }

struct family lapack_family(void) {
    return (struct family){.selection = EVERY_CASE,
                           .suite_name = lapack_suite_name,
                           .run_suite = run_suite,
                           .check_fields = check_lapack_fields,
                           .run_described_case = run_described_case};
}

struct family far_lapack_family(void) {
    spreads_columns = true;
    return lapack_family();
}
