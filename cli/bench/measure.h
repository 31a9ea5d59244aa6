/* Gives each library, the baseline and the limit their turns at a case. */
#ifndef CLI_MEASURE_H
#define CLI_MEASURE_H

#include "result.h"

/* Loads the peers and tells where they were found. Fails if one cannot be loaded. */
void start_measuring(const struct options *options, char peer_paths[][PATH_MAX]);

/* Fills in the timings of result->problem, and complains of whatever goes wrong. */
void measure(const struct options *options, struct result *result);

#endif
