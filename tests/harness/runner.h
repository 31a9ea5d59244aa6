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
