/* What the programs that check streams and graphs share. Each is run as PROGRAM [PREFIX].
 *
 * PREFIX chooses calls by the start of their names. The checks of a pair count as "large". */
#pragma once

#include "work.h"

/* Neither is ordered with any other stream. They exist while the checks run. */
extern cudaStream_t stream, other_stream;

/* Records its own verdicts on two calls that each need the workspace. */
typedef void pair_checks(const struct work pair[2]);

/* Runs both kinds of check on the first GPU, and returns the exit status. */
int run_on_two_streams(work_judge *judge, pair_checks *check_pair, int argc, char **argv);
