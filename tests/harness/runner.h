/* The command line, the reporting and the count that the harness's programs share. */
#pragma once

#include "suites.h"
#include "trial.h"

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

typedef struct verdict case_judge(const struct target *target, const struct test_case *c);

/* Judges the cases that the arguments choose, starting from the given selection, and returns the
 * exit status. A failure or a crash prints a command that repeats its case. */
int run_cases(int argc, char **argv, const struct target *target, struct selection selection,
              case_judge *judge);

/* ---- Its parts, for a runner of other cases ---- */

/* The command that a crash prints. */
enum { REPEAT_LINE_SIZE = CASE_TEXT_SIZE + 4096 };
extern char repeat_line[REPEAT_LINE_SIZE];

/* Whether the word is this option, such as "--seed=", followed by a number. */
bool read_number(const char *word, const char *option, int64_t *number);
/* Whether the word is --shard=I/N, with I from 1 to N. The process then runs only the I-th of every
 * N cases, so that N processes with the same other arguments run each case once between them. */
bool read_shard(const char *word);
/* Counts one more case, and tells whether this process is to run it. */
bool shard_takes_next_case(void);
/* Catches crashes. False, with a message, if the processor lacks the kernels of TESSERA_ISA. */
bool prepare_run(const struct target *target);
/* Prints the counts, and returns the exit status. */
int conclude_run(const struct target *target, long passes, long failures);
