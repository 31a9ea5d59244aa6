#include "family.h"

#include "suites.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const form_words[FORMS] = {"form=strided", "form=listed", "form=grouped"};

static bool assign_number(const char *word, const char *key, int64_t *number) {
    return starts_with(word, key) && parse_number(word + strlen(key), number);
}

static bool assign_field(struct batch_case *b, const char *word) {
    for (int form = 0; form < FORMS; form++) {
        if (strcmp(word, form_words[form]) != 0) continue;
        b->form = form;
        return true;
    }
    return assign_number(word, "count=", &b->count) || assign_number(word, "groups=", &b->groups) ||
           case_assign(&b->c, word);
}

/* Returns false if a word makes no sense. */
static bool assign_fields(struct batch_case *b, const struct options *options) {
    for (const char *const *word = options->fields; *word; word++)
        if (!assign_field(b, *word)) return false;
    return true;
}

static struct batch_case plain_batch(void) {
    return (struct batch_case){
        .c = plain_case(GEMM, TYPE_S, 0), .form = STRIDED, .count = 1, .groups = 1};
}

static const char *check_fields(const struct options *options) {
    struct batch_case b = plain_batch();
    if (!assign_fields(&b, options))
        return "a field or its value is unknown; a batch has those of harness/case.c, form "
               "(strided, listed or grouped), count and groups";
    if (b.count < 0 || b.groups < 1) return "count must be at least 0, and groups at least 1";
    const bool is_missing = options->is_described && !batch_exists(&b.c, b.form);
    return is_missing ? "the library has no such batch" : NULL;
}

static void run_batch(const struct batch_case *drawn, void *context) {
    struct run *run = context;
    struct batch_case b = *drawn;
    assign_fields(&b, run->options);
    if (memcmp(&b, drawn, sizeof b) != 0) return;

    b.c.threads = threads_for(run, b.c.threads);
    char member[CASE_TEXT_SIZE];
    char text[CASE_TEXT_SIZE + 80];
    case_format(&b.c, member);
    snprintf(text, sizeof text, "%s %s count=%" PRId64 " groups=%" PRId64, member,
             form_words[b.form], b.count, b.groups);
    if (!begin_described_case(run, text)) return;
    const struct verdict verdict = batch_check(run->target, &b);
    end_case(run, &verdict, text);
}

static void run_described_case(struct run *run) {
    struct batch_case b = plain_batch();
    assign_fields(&b, run->options);
    run_batch(&b, run);
}

/* The suites of drawn cases follow these two. */
enum { ARGUMENTS, REGISTER_BLOCKS, FIRST_DRAWN };

static const char *suite_name(int64_t suite) {
    if (suite == ARGUMENTS) return "arguments";
    return suite == REGISTER_BLOCKS ? "product_register_blocks"
                                    : batch_suite_name(suite - FIRST_DRAWN);
}

static void run_suite(struct run *run, int64_t suite) {
    if (suite == ARGUMENTS) {
        if (!run->options->fields[0] && begin_case(run, 0)) check_batch_arguments(run);
    } else if (suite == REGISTER_BLOCKS) {
        if (run->selection.cpu) for_each_register_block(&run->selection, run_batch, run);
    } else {
        for_each_batch_of_suite(&run->selection, suite - FIRST_DRAWN, run_batch, run);
    }
}

struct family batch_family(void) {
    return (struct family){.selection = EVERY_CASE,
                           .suite_name = suite_name,
                           .run_suite = run_suite,
                           .check_fields = check_fields,
                           .run_described_case = run_described_case};
}
