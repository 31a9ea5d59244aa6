/* Runs a family of tests on a target. A family lists its suites, and draws and judges their cases:
 *
 *   for (each case that run->selection takes of the suite)
 *       if (begin_case(run, work)) end_case(run, judge(run->target, case), description);
 *
 * The runner does the rest: options, shards, single cases, digests, the command that repeats a case
 * that fails or crashes, and the summary. */
#pragma once

#include "options.h"
#include "verdict.h"

#include <tessera.h>

struct target;

/* A family reads the first four members, and leaves the others to the runner. */
struct run {
    const struct options *options;
    struct selection selection;  /* for the current suite */
    const struct target *target; /* begin_case may change it for another device */
    tsr_handle gpu;              /* the target's handle, or null on the CPU */

    const struct target *(*choose_target)(uint64_t hash_of_case);
    const char *suite;
    int64_t offered, eligible; /* cases of this suite: all, and those that the options allow */
    bool takes_one_case;       /* of this suite */
    int64_t turns;             /* by which shards share the cases out */
    long passes, failures, suite_failures, skips;
};

struct family {
    /* What the program does without options. */
    struct selection selection;
    bool prints_digests;
    int64_t calls; /* 0 unless its suite has no end */

    /* Suites are numbered from 0. The name is null past the last. */
    const char *(*suite_name)(int64_t suite);
    void (*run_suite)(struct run *run, int64_t suite);

    /* Only for a family whose cases have fields. The first says what is wrong with those on the
     * command line, or returns null. The second runs the case that they describe. */
    const char *(*check_fields)(const struct options *options);
    void (*run_described_case)(struct run *run);
};

/* ---- For a program ---- */

/* These return the exit status. The first takes no option that is for a GPU. */
int run_on_target(const struct family *family, const struct target *target, int argc, char **argv);
int run_on_cpu(const struct family *family, int argc, char **argv);

/* The same in two steps, between which a program may open its devices. The first says what is wrong
 * with bad options, and returns false. If there is a function to choose each case's target, it gets
 * a number that stays the same when the case is repeated. */
bool read_options(struct options *options, const struct family *family, int argc, char **argv);
int run_family(const struct family *family, const struct options *options,
               const struct target *target,
               const struct target *(*choose_target)(uint64_t hash_of_case));

/* ---- For a family ---- */

/* Each offers the suite's next case, and tells whether this process is to run it. The second is for
 * a case that is repeated by its fields, such as "routine=symv type=d", and not by its number. */
bool begin_case(struct run *run, int64_t work);
bool begin_described_case(struct run *run, const char *fields);

/* Counts and reports the case. Its description starts with "routine=", and follows its digest. */
void end_case(struct run *run, const struct verdict *verdict, const char *description);
/* In place of that, for each check of a case that makes many. The problem is null if it passed. */
void count_check(struct run *run, const char *problem);
/* In place of that, for a case that cannot run here, and has said why. */
void skip_case(struct run *run);

/* For a suite whose cases are all drawn alike: how many of them to offer. */
int64_t cases_to_offer(const struct run *run, int64_t cases);
/* False once no later case of the suite can be taken. */
bool wants_more_cases(const struct run *run);
/* The thread count for a case that has drawn this one. */
int threads_for(const struct run *run, int64_t drawn);
