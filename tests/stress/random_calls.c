/* Random calls of levels 2 and 3 through every entrance. Before each second valid call, a copy
 * with some bad arguments must be refused, and write nothing. */
#include "behaviour/faults.h"
#include "guarded_rooms.h"
#include "harness/family.h"

#include <inttypes.h>
#include <stdio.h>

static struct {
    struct test_case c;
    uint64_t random;
    int reports; /* to the error handlers */
    int64_t reported_number;
    char problem[PROBLEM_SIZE];
} current;
static int64_t valid_calls, invalid_calls;

static void report(int64_t number) {
    current.reports++;
    current.reported_number = number;
}

/* The handlers' later arguments are not needed. */
void xerbla_(__attribute__((unused)) const char *name, const int *number) { report(*number); }
void xerbla_64_(__attribute__((unused)) const char *name, const int64_t *number) {
    report(*number);
}
void cblas_xerbla(int number) { report(number - 1); }
void cblas_xerbla_64(int64_t number) { report(number - 1); }

/* Log-uniform below 2^bits, and 0 too. */
static int64_t draw_below(int64_t bits, uint64_t *random) {
    return random_between(random, 0, (INT64_C(1) << random_between(random, 1, bits)) - 1);
}

static struct test_case draw_case(uint64_t *random) {
    struct test_case c;
    do {
        const enum routine routine = random_between(random, 0, ALL_ROUTINES - 1);
        c = plain_case(routine, random_between(random, 0, TYPES - 1), 0);
    } while (!case_exists(&c));
    set_flags(&c, random_between(random, 0, FLAG_CYCLE - 1));
    const int64_t bits = random_between(random, 0, 99) ? 6 - traits_of(&c)->level3 : 8;
    c.n = draw_below(bits, random);
    c.m = takes(&c, 'm') ? draw_below(bits, random) : c.n;
    if (takes(&c, 'k')) c.k = draw_below(bits, random);
    if (takes(&c, 'l')) c.kl = draw_below(bits, random);
    if (takes(&c, 'h')) c.ku = draw_below(bits, random);
    draw_strides(&c, random);
    draw_numbers(&c, random);
    draw_cpu_settings(&c, random);
    return c;
}

/* A flag has one bad value and an increment one. The rest go down as far as the entrance can say.
 */
static int64_t draw_bad_value(const struct call *call, const struct fault *fault) {
    const bool is_size = fault->value < 0, is_leading = strncmp(fault->name, "ld", 2) == 0;
    if (!is_size && !is_leading) return fault->value;
    const bool wide = call->wide || call->entrance == NATIVE;
    if (random_between(&current.random, 0, 9) == 0) return wide ? INT64_MIN : INT32_MIN;
    return fault->value - draw_below(wide ? 62 : 31, &current.random);
}

/* Returns the reference's number of the first bad argument. */
static int spoil_arguments(struct call *call) {
    struct fault faults[MOST_FAULTS];
    const int count = list_faults(call, faults);
    int first = INT32_MAX;
    do {
        const struct fault *fault = &faults[random_between(&current.random, 0, count - 1)];
        *fault->argument = draw_bad_value(call, fault);
        if (fault->number < first) first = fault->number;
    } while (random_between(&current.random, 0, 2) == 0);
    return first;
}

/* Returns false if the call uses no pointer that is sure to be refused. */
static bool spoil_pointer(struct call *call) {
    const struct test_case *c = &current.c;
    if (c->entrance != NATIVE || c->m == 0 || c->n == 0 || returns_at_once(c)) return false;
    if (takes(c, 'a') && random_between(&current.random, 0, 1))
        call->alpha = NULL;
    else
        call->operand[ROLE_OUT] = NULL;
    return true;
}

static const char *make_invalid_call(const struct call *valid) {
    struct test_case tight = current.c; /* as list_faults needs it */
    tight.pad_a = tight.pad_b = tight.pad_c = 0;
    struct scalars scalars;
    struct call call = call_of(&tight, &scalars);
    memcpy(call.operand, valid->operand, sizeof call.operand);
    const bool has_null = random_between(&current.random, 0, 3) == 0 && spoil_pointer(&call);
    const int number = has_null ? 0 : spoil_arguments(&call);

    invalid_calls++;
    const tsr_status status = call_library(&call);
    if (!rooms_are_untouched()) return "an invalid call wrote something";
    if (call.entrance == NATIVE)
        return status == TSR_INVALID_ARGUMENT ? NULL : "an invalid call was not refused";
    if (current.reports-- != 1) return "an invalid call was not reported once";
    return current.reported_number == number ? NULL : "the wrong argument was reported";
}

static tsr_status make_calls(const struct call *call) {
    const char *problem = random_between(&current.random, 0, 1) ? make_invalid_call(call) : NULL;
    valid_calls++;
    const tsr_status status = call_library(call);
    if (!problem && current.reports) problem = "a valid call was reported";
    if (problem) snprintf(current.problem, PROBLEM_SIZE, "%s", problem);
    return status;
}

static void run_case(struct run *run, int64_t index) {
    memset(&current, 0, sizeof current);
    current.random = hash_pair(hash_pair(run->selection.seed, 0), index);
    current.c = draw_case(&current.random);
    if (!begin_case(run, work_of(&current.c))) return;
    current.c.threads = threads_for(run, current.c.threads);
    struct verdict verdict = trial_check(run->target, &current.c);
    if (*current.problem) memcpy(verdict.problem, current.problem, PROBLEM_SIZE);
    char text[CASE_TEXT_SIZE];
    case_format(&current.c, text);
    end_case(run, &verdict, text);
}

static const char *suite_name(int64_t suite) { return suite == 0 ? "random" : NULL; }

static void run_suite(struct run *run, __attribute__((unused)) int64_t suite) {
    const int64_t calls = sample_size(&run->selection, run->options->calls);
    for (int64_t index = 0; valid_calls + invalid_calls < calls && wants_more_cases(run); index++)
        run_case(run, index);
    printf("%" PRId64 " valid calls and %" PRId64 " invalid ones\n", valid_calls, invalid_calls);
}

int main(int argc, char **argv) {
    const struct family family = {.selection = EVERY_CASE,
                                  .calls = 1000000,
                                  .suite_name = suite_name,
                                  .run_suite = run_suite};
    struct target target = guarded_rooms_target();
    target.run = make_calls;
    return run_on_target(&family, &target, argc, argv);
}
