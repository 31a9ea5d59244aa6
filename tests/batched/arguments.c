/* What a native batch refuses, and what it need not look at. */
#include "suites.h"

#include <stdio.h>

enum { ORDER = 3, MEMBERS = 4, GROUPS = 3 };

struct tally {
    struct run *run;
    struct batch_case b;
    struct prepared p;
};

/* Starts from a good call. Its last group is the one to spoil. */
static struct group_call *begin(struct tally *t) {
    t->p = batch_prepare(t->run->target, &t->b, true);
    return &t->p.groups[t->p.group_count - 1];
}

/* Without a cause, the call must succeed. Either way it must write nothing. */
static void expect(struct tally *t, const char *part, const char *cause) {
    static const char *const endings[FORMS] = {"_strided_batched", "_batched", "_grouped_batched"};
    char name[SYMBOL_SIZE], message[PROBLEM_SIZE], problem[PROBLEM_SIZE] = "";
    call_symbol(&t->p.groups->call, name);
    snprintf(message, sizeof message, "%s%s: %s%s", name, endings[t->b.form], part,
             cause ? cause : "");
    const tsr_status status = batch_run(&t->p);
    const bool answered =
        cause ? status == TSR_INVALID_ARGUMENT && strcmp(tsr_last_error(), message) == 0
              : status == TSR_SUCCESS;
    const bool good = batch_matches(&t->p, -1, problem) && answered;
    char complaint[3 * PROBLEM_SIZE];
    snprintf(complaint, sizeof complaint, "%s %s, at %s", status ? tsr_last_error() : "accepted",
             problem, message);
    count_check(t->run, good ? NULL : complaint);
    batch_release(&t->p);
}

#define EXPECT(t, part, ...)                                                                       \
    do {                                                                                           \
        char cause[PROBLEM_SIZE];                                                                  \
        snprintf(cause, sizeof cause, __VA_ARGS__);                                                \
        expect(t, part, cause);                                                                    \
    } while (0)

static char name_of(const struct test_case *c, enum role role) {
    if (role == ROLE_A) return 'a';
    return (traits_of(c)->level3 ? "bc" : "xy")[role == ROLE_OUT && takes(c, 'X')];
}

static void check_sizes(struct tally *t) {
    const bool grouped = t->b.form == GROUPED;
    const char *group = grouped ? "group 2: " : "";
    begin(t)->count = -1;
    EXPECT(t, group, "%s is -1, must be at least 0", grouped ? "group_size" : "count");
    begin(t)->call.n = -5;
    expect(t, group, "n is -5, must be at least 0");
    struct group_call *empty = begin(t);
    empty->count = 0;
    empty->call.n = -5;
    expect(t, group, "n is -5, must be at least 0");

    begin(t);
    for (int64_t g = 0; g < t->p.group_count; g++) t->p.groups[g].count = 0;
    memset(t->p.call.operand, 0, sizeof t->p.call.operand);
    expect(t, "an empty batch", NULL);
}

static void check_strides(struct tally *t, enum role role) {
    const char name = name_of(&t->b.c, role);
    for (int sign = -1; sign <= 1; sign += 2) {
        begin(t);
        t->p.call.stride[role] = sign * (1LL << 60);
        EXPECT(t, "",
               "stride_%c is %s1152921504606846976 and count is 4: the batch's extent in bytes "
               "overflows, must fit in 63 bits",
               name, sign < 0 ? "-" : "");
    }
    if (role != ROLE_OUT) return;
    const bool level3 = traits_of(&t->b.c)->level3;
    const struct {
        int64_t ld, stride, member;
    } overlaps[] = {{ORDER, 0, 1},
                    {level3 ? ORDER : 1, level3 ? 8 : 2, 1},
                    {level3 ? 8 : 2, level3 ? -3 : -1, 2},
                    {level3 ? 9 : 3, level3 ? 3 : 1, 3}};
    for (int64_t i = 0; i < COUNT(overlaps); i++) {
        begin(t)->call.stride[role] = overlaps[i].ld;
        t->p.call.stride[role] = overlaps[i].stride;
        EXPECT(t, "",
               "member %d: stride_%c is %d: its %c overlaps member 0's, must share no element",
               (int)overlaps[i].member, name, (int)overlaps[i].stride, name);
    }
}

static void check_lists(struct tally *t, enum role role) {
    const char name = name_of(&t->b.c, role);
    const bool grouped = t->b.form == GROUPED;
    begin(t);
    t->p.lists[role][t->p.members - 1] = NULL;
    EXPECT(t, grouped ? "group 2, member 11: " : "member 3: ", "%c is null, must point to memory",
           name);
    if (role != ROLE_OUT) return;
    /* The same start, and then only one element in common with member 0 or 1. */
    const int64_t last = (traits_of(&t->b.c)->level3 ? ORDER * ORDER : ORDER) - 1;
    for (int64_t shift = 0; shift <= last; shift += last) {
        begin(t);
        t->p.lists[role][t->p.members - 1] =
            t->p.lists[role][0] - shift * element_bytes(t->b.c.type);
        EXPECT(t, grouped ? "member 11: " : "member 3: ",
               "its %c overlaps an earlier member's, must share no element", name);
    }
}

static void check_groups(struct tally *t) {
    static const char *const arrays[] = {[1] = "transa",
                                         "transb",
                                         "m",
                                         "n",
                                         "k",
                                         "alpha",
                                         [8] = "lda",
                                         [10] = "ldb",
                                         "beta",
                                         [13] = "ldc",
                                         [15] = "group_size"};
    for (int position = 1; position < COUNT(arrays); position++) {
        if (!arrays[position]) continue;
        begin(t);
        t->p.call.null_array = position;
        EXPECT(t, "", "%s is null, must point to memory", arrays[position]);
    }
    begin(t);
    t->p.call.group_count = -2;
    expect(t, "", "group_count is -2, must be at least 0");
    begin(t);
    t->p.call.group_count = 0;
    t->p.call.null_array = 1;
    expect(t, "no groups", NULL);
    begin(t)->count = INT64_MAX;
    expect(t, "group 2: ",
           "group_size is 9223372036854775807: the lists' extent in bytes overflows, must fit in "
           "63 bits");
    begin(t)[-1].call.stride[ROLE_X] = 2;
    expect(t, "group 1: ", "ldb is 2, must be at least k = 3");
    begin(t)->call.trans_b = BAD_FLAG;
    expect(t, "group 2: ", "transb is 3, must be TSR_NO_TRANS, TSR_TRANS or TSR_CONJ_TRANS");
    begin(t)->call.stride[ROLE_OUT] = 1LL << 61;
    expect(t, "group 2: ",
           "c is 3 by 3 with a stride of 2305843009213693952: its extent in bytes overflows, must "
           "fit in 63 bits");
}

static void check_routine(struct tally *t) {
    check_sizes(t);
    if (t->b.form == GROUPED) check_groups(t);
    for (enum role role = 0; role < ROLES; role++) {
        if (role == ROLE_Y || (role == ROLE_X && !takes(&t->b.c, 'X'))) continue;
        begin(t);
        t->p.call.operand[role] = NULL;
        EXPECT(t, t->b.form == GROUPED ? "group 0: " : "", "%c is null, must point to memory",
               name_of(&t->b.c, role));
        if (t->b.form == STRIDED)
            check_strides(t, role);
        else if (t->run->target->is_cpu)
            check_lists(t, role);
    }
}

void check_batch_arguments(struct run *run) {
    struct tally t = {.run = run};
    for (int kind = 0; kind < ALL_ROUTINES * TYPES * FORMS; kind++) {
        t.b = (struct batch_case){plain_case(kind / FORMS / TYPES, kind / FORMS % TYPES, ORDER),
                                  kind % FORMS, MEMBERS, GROUPS};
        t.b.c.k = ORDER;
        t.b.c.side = t.b.c.type % 2;
        if (batch_exists(&t.b.c, t.b.form)) check_routine(&t);
    }
}
