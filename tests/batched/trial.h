/* Runs one batch on a target, and compares it with single calls on the CPU. */
#pragma once

#include "call.h"
#include "harness/trial.h"

/* How the members lie in memory follows from the seed. So do the groups after the first. */
struct batch_case {
    struct test_case c;
    int64_t form, count, groups;
};

/* A CPU must give the same bits, and so must a device where it promises them. Elsewhere it must be
 * exact on integers, and otherwise close. */
struct verdict batch_check(const struct target *target, const struct batch_case *b);

/* ---- Its parts, for the tests of arguments ---- */

/* One operand of all the members of a group. Member i lies `first + place[i]*step` bytes in. */
struct stack {
    char *bytes;
    int64_t size, first, step;
    int64_t *place;
    struct block block;
};

struct prepared {
    const struct target *target;
    struct batch_call call;
    struct group_call *groups;
    struct stack (*stacks)[ROLES];
    int64_t group_count, members;
    bool device_scalars, given_workspace;
    char *scalars;       /* each group's alpha, and then each one's beta */
    char **lists[ROLES]; /* of the target's pointers */
};

/* With `plain`, the members follow each other without gaps, and all groups are alike. */
struct prepared batch_prepare(const struct target *target, const struct batch_case *b, bool plain);
/* Takes the lists and the scalars to the target, makes the call and waits for it. */
tsr_status batch_run(const struct prepared *p);
/* Whether the target holds what the stacks do. */
bool batch_matches(const struct prepared *p, double tolerance, char problem[PROBLEM_SIZE]);
void batch_release(const struct prepared *p);
