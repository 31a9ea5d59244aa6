/* What each routine does with bad arguments, with a query of its workspace, with the log, and with
 * a handle that is not the CPU's. */
#include "family.h"
#include "harness/must.h"
#include "harness/standard_blas.h"
#include "runtime/handle.h"
#include "suites.h"
#include "trial.h"

#include <ctype.h>
#include <inttypes.h>
#include <unistd.h>

static struct {
    int calls, number;
    char name[SYMBOL_SIZE];
} heard;

/* The default xerbla_64_ passes its errors on to this. */
void xerbla_(const char *name, const int *number, size_t name_length) {
    heard.calls++;
    heard.number = *number;
    snprintf(heard.name, sizeof heard.name, "%.*s", (int)name_length, name);
}

/* A good call, ready to be spoilt. */
struct attempt {
    struct lapack_trial t;
    struct placed_call p;
    struct argument *arguments;
    char symbol[SYMBOL_SIZE];
};

static void begin(struct attempt *a, const struct lapack_case *c) {
    a->t = make_trial(c);
    place_call(&a->t, &a->p);
    a->arguments = a->p.call.arguments;
    lapack_symbol(c, a->symbol);
    heard.calls = 0;
}

static struct argument *named(struct attempt *a, const char *name) {
    return argument_named(&a->p.call, name);
}

static void collect_unchanged(struct attempt *a) {
    collect_results(&a->t, &a->p);
    for (const struct stored *s = a->t.slots; s < a->t.slots + SLOTS; s++)
        if (memcmp(s->bytes[ON_ENTRY], s->bytes[ON_RETURN], stored_bytes(s)) != 0)
            complain(&a->t, "an operand was written");
}

static void conclude(struct run *run, struct attempt *a, const char *what, const char *name) {
    char problem[2 * PROBLEM_SIZE];
    snprintf(problem, sizeof problem, "%s, with %s %s: %s", a->symbol, what, name,
             a->t.verdict.problem);
    count_check(run, passed(&a->t.verdict) ? NULL : problem);
    free_trial(&a->t);
}

/* ---- Refusals ---- */

/* The message is "SYMBOL: NAME ...". An empty name stands for any. */
static void judge_message(struct attempt *a, tsr_status status, const char *name) {
    char start[2 * SYMBOL_SIZE];
    const int length = snprintf(start, sizeof start, "%s: %s", a->symbol, name);
    const char *message = tsr_last_error();
    if (status != TSR_INVALID_ARGUMENT)
        complain(&a->t, "the status is %d", status);
    else if (!starts_with(message, start) || (*name && isalnum(message[length])))
        complain(&a->t, "the message is \"%s\"", message);
    if (a->p.info != UNSET_INFO) complain(&a->t, "the info was written");
    if (heard.calls > 0) complain(&a->t, "xerbla was called");
}

static void judge_handler(struct attempt *a, int number) {
    char name[SYMBOL_SIZE];
    snprintf(name, sizeof name, "%-6.*s", (int)strcspn(a->symbol, "_"), a->symbol);
    for (char *letter = name; *letter; letter++) *letter = (char)toupper(*letter);
    if (heard.calls != 1)
        complain(&a->t, "xerbla was called %d times", heard.calls);
    else if (heard.number != number || strcmp(heard.name, name) != 0)
        complain(&a->t, "xerbla heard of argument %d of \"%s\", and not of %d", heard.number,
                 heard.name, number);
    if (a->t.info != -number) complain(&a->t, "the info is %" PRId64, a->t.info);
}

static void require_refusal(struct run *run, struct attempt *a, const char *what,
                            const char *name) {
    const tsr_status status = call_lapack(&a->p.call);
    collect_unchanged(a);
    if (a->t.c.entrance == NATIVE)
        judge_message(a, status, name);
    else
        judge_handler(a, (int)(named(a, name) - a->arguments) + 1);
    conclude(run, a, what, name);
}

/* Returns false if no value of this argument is bad in itself. laswp cannot tell A's rows. */
static bool spoil(const struct lapack_case *c, struct argument *argument) {
    const bool is_laswp = action_of(c) == EXCHANGES;
    switch (argument->kind) {
    case IS_FLAG: argument->value = BAD_FLAG; return true;
    case IS_STRIDE:
    case IS_WORK_SIZE: argument->value = is_laswp ? 0 : argument->value - 1; return true;
    case IS_SIZE:
        if (is_laswp && strcmp(argument->name, "n") != 0) return false;
        /* A twin that dropped the upper half of this would see 0. */
        argument->value = c->wide ? -(INT64_C(1) << 32) : -1;
        return true;
    default: return false;
    }
}

/* Each argument is bad alone, and then with all that follow it. */
static void check_each_argument(struct run *run, const struct lapack_case *c) {
    struct lapack_call good = lapack_call_of(c);
    for (int i = 0; i < good.count; i++) {
        if (!spoil(c, &good.arguments[i])) continue;
        for (int is_alone = 0; is_alone < 2; is_alone++) {
            struct attempt a;
            begin(&a, c);
            for (int j = i; j < (is_alone ? i + 1 : good.count); j++) spoil(c, &a.arguments[j]);
            require_refusal(run, &a, is_alone ? "a bad" : "all bad from", good.arguments[i].name);
        }
    }
}

static void check_value(struct run *run, const struct lapack_case *c, const char *name,
                        int64_t value) {
    struct attempt a;
    begin(&a, c);
    named(&a, name)->value = value;
    require_refusal(run, &a, "a forbidden", name);
}

/* A real native call takes the conjugate transpose for the transpose. */
static void check_rules_of_reflectors(struct run *run, const struct lapack_case *c) {
    if (has_argument(c, "trans") && (is_complex(c->type) || c->entrance == FORTRAN))
        check_value(run, c, "trans", is_complex(c->type) ? TSR_TRANS : TSR_CONJ_TRANS);
    if (action_of(c) == APPLIES) check_value(run, c, "k", larger(c->m, c->n) + 1);
    if (action_of(c) != GENERATES) return;
    check_value(run, c, "k", smaller(c->m, c->n) + 1);
    check_value(run, c, "n", is_rowwise(c) ? c->m - 1 : c->m + 1);
}

/* ---- What only a native call refuses ---- */

static void check_pointers_and_extents(struct run *run, const struct lapack_case *c) {
    const struct lapack_call good = lapack_call_of(c);
    for (int i = 0; i < good.count; i++) {
        const enum argument_kind kind = good.arguments[i].kind;
        struct attempt a;
        if (kind == IS_ARRAY || kind == IS_INFO) {
            begin(&a, c);
            a.arguments[i].pointer = NULL;
            require_refusal(run, &a, "a null", good.arguments[i].name);
        } else if (kind == IS_STRIDE) {
            begin(&a, c);
            a.arguments[i].value = INT64_MAX / 2;
            require_refusal(run, &a, "an extent that overflows in", good.arguments[i - 1].name);
        }
    }
}

/* Each output of numbers is put in the place of each input of numbers. */
static void check_overlaps(struct run *run, const struct lapack_case *c) {
    const struct lapack_call good = lapack_call_of(c);
    for (int pair = 0; pair < good.count * good.count; pair++) {
        const int output = pair / good.count, input = pair % good.count;
        if (good.arguments[output].kind != IS_ARRAY || good.arguments[input].kind != IS_ARRAY)
            continue;
        struct attempt a;
        begin(&a, c);
        const enum slot written = a.p.arrays[output].slot, read = a.p.arrays[input].slot;
        if (a.t.slots[written].is_output && !a.t.slots[read].is_output && read != SLOT_PIVOTS) {
            a.arguments[output].pointer = a.arguments[input].pointer;
            require_refusal(run, &a, "an input in the place of", good.arguments[output].name);
        } else {
            collect_results(&a.t, &a.p);
            free_trial(&a.t);
        }
    }
}

/* The last of these is the first half of a pair, without the second. */
static void check_pivots(struct run *run, const struct lapack_case *c) {
    const int32_t bad[] = {0, (int32_t)c->m + 1, INT32_MIN, -1};
    for (int i = 0; i < COUNT(bad); i++) {
        struct attempt a;
        begin(&a, c);
        int32_t pivots[] = {1, 2, 3, 4, 5, 6};
        pivots[2] = bad[i];
        named(&a, "ipiv")->pointer = pivots;
        require_refusal(run, &a, "a pivot out of range in", "ipiv");
    }
}

static void check_size_past_pivots(struct run *run, const struct lapack_case *c) {
    const int64_t size = INT64_C(1) << 31;
    struct attempt a;
    begin(&a, c);
    named(&a, has_argument(c, "m") ? "m" : "n")->value = size;
    if (named(&a, "lda")) named(&a, "lda")->value = size;
    if (named(&a, "ldb")) named(&a, "ldb")->value = size;
    require_refusal(run, &a, "a size of 2^31", "");
}

/* LAPACK's auxiliary routines have no info, and check nothing. */
static void check_arguments(struct run *run, const struct lapack_case *c) {
    if (c->entrance == FORTRAN && !has_argument(c, "info")) return;
    check_each_argument(run, c);
    if (has_reflectors(c)) check_rules_of_reflectors(run, c);
    if (c->entrance != NATIVE) return;
    check_pointers_and_extents(run, c);
    check_overlaps(run, c);
    if (has_argument(c, "ipiv") && takes_factors(c)) check_pivots(run, c);
    if (can_fail(c) && action_of(c) <= DRIVES) check_size_past_pivots(run, c);
}

/* ---- Queries ---- */

/* Programs pass the workspace of one query on to other routines, and count on its being a block, as
 * the reference's is. */
static int64_t least_answer(const struct lapack_case *c, bool is_large) {
    if (is_large) return least_workspace(c);
    if (!has_reflectors(c)) return 64 * c->n;
    if (action_of(c) == FITS) return 32 * larger(smaller(c->m, c->n), c->nrhs);
    return 32 * (has_argument(c, "jpvt") ? c->n : least_workspace(c));
}

/* A query touches no array, so its sizes may be so large that a float does not hold the answer. */
static void check_queries(struct run *run, const struct lapack_case *c) {
    enum { LARGE = (1 << 24) + 1 };
    if (c->entrance != FORTRAN || !has_argument(c, "lwork")) return;
    for (int is_large = 0; is_large < 2; is_large++) {
        struct attempt a;
        begin(&a, c);
        struct lapack_case asked = *c;
        if (is_large) asked.m = asked.n = LARGE;
        for (struct argument *x = a.arguments; is_large && x < a.arguments + a.p.call.count; x++)
            if (x->kind == IS_STRIDE || strcmp(x->name, "m") == 0 || strcmp(x->name, "n") == 0)
                x->value = LARGE;
        named(&a, "lwork")->value = -1;
        call_lapack(&a.p.call);
        const struct value answer = value_load(c->type, named(&a, "work")->pointer);
        collect_unchanged(&a);
        if (a.t.info != 0 || heard.calls > 0) complain(&a.t, "it is refused");
        if (!(answer.re >= (double)least_answer(&asked, is_large)) || answer.im != 0)
            complain(&a.t, "the answer is %.0f", answer.re);
        conclude(run, &a, "a query of", is_large ? "large sizes" : "small sizes");
    }
}

/* ---- The log ---- */

static void call_with_log(const struct attempt *a, char *text, size_t size) {
    FILE *file = tmpfile();
    const int standard_error = dup(STDERR_FILENO);
    if (!file || standard_error < 0 || dup2(fileno(file), STDERR_FILENO) < 0) give_up("a log file");
    tsr_set_log(NULL, 1);
    call_lapack(&a->p.call);
    tsr_set_log(NULL, 0);
    dup2(standard_error, STDERR_FILENO);
    close(standard_error);
    const ssize_t length = pread(fileno(file), text, size - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    fclose(file);
}

/* A call has one line, though it is made of other routines' work. */
static void check_log(struct run *run, const struct lapack_case *c) {
    struct attempt a;
    begin(&a, c);
    char line[300];
    call_with_log(&a, line, sizeof line);
    collect_results(&a.t, &a.p);
    bool is_right = strstr(line, a.symbol) && strcspn(line, "\n") + 1 == strlen(line);
    for (const struct argument *x = a.arguments; x < a.arguments + a.p.call.count; x++) {
        char word[40];
        if (x->kind == IS_FLAG)
            snprintf(word, sizeof word, " %s=", x->name);
        else
            snprintf(word, sizeof word, " %s=%" PRId64, x->name, x->value);
        if (x->kind == IS_FLAG || x->kind == IS_SIZE || x->kind == IS_STRIDE)
            is_right = is_right && strstr(line, word);
    }
    if (!is_right) complain(&a.t, "it prints \"%s\"", line);
    conclude(run, &a, "the", "log");
}

/* ---- Other back ends ---- */

/* The entrances treat this one as they do CUDA's. */
static void check_other_back_end(struct run *run, const struct lapack_case *c) {
    static const backend other = {.name = "other"};
    if (c->entrance != NATIVE) return;
    struct attempt a;
    begin(&a, c);
    must_succeed(tsri_create(&a.p.call.handle, &other, __func__));
    const tsr_status status = call_lapack(&a.p.call);
    collect_unchanged(&a);
    if (status != TSR_NOT_SUPPORTED || !starts_with(tsr_last_error(), a.symbol))
        complain(&a.t, "the status is %d, and the message \"%s\"", status, tsr_last_error());
    if (a.p.info != UNSET_INFO) complain(&a.t, "the info was written");
    must_succeed(tsr_destroy(a.p.call.handle));
    conclude(run, &a, "another", "back end");
}

/* ---- The family ---- */

static const struct {
    const char *name;
    void (*check)(struct run *run, const struct lapack_case *c);
} suites[] = {{"arguments", check_arguments},
              {"queries", check_queries},
              {"log", check_log},
              {"back_end", check_other_back_end}};

static const char *suite_name(int64_t suite) {
    return suite < COUNT(suites) ? suites[suite].name : NULL;
}

/* Each routine, in each type, through each entrance, as it is and turned. A case has its number
 * whatever the fields select. */
static void run_suite(struct run *run, int64_t suite) {
    enum { VARIANTS = 6 };
    for (int64_t index = 0; index < (int64_t)LAPACK_ROUTINES * TYPES * VARIANTS; index++) {
        const int64_t variant = index % VARIANTS, type = index / VARIANTS % TYPES;
        struct lapack_case c = plain_lapack_case(index / VARIANTS / TYPES, type, variant % 2);
        c.entrance = variant >= 2 ? FORTRAN : NATIVE;
        c.wide = variant >= 4;
        if (lapack_case_exists(&c) && begin_case(run, 0) && matches_fields(run, &c))
            suites[suite].check(run, &c);
    }
}

static const char *check_fields(const struct options *options) {
    return options->is_described ? "choose a case with --case=N" : check_lapack_fields(options);
}

int main(int argc, char **argv) {
    const struct family family = {.selection = EVERY_CASE,
                                  .suite_name = suite_name,
                                  .run_suite = run_suite,
                                  .check_fields = check_fields};
    return run_on_cpu(&family, argc, argv);
}
