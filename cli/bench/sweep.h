/* Random cases of the standard routines. */
#ifndef CLI_SWEEP_H
#define CLI_SWEEP_H

#include "problem.h"

/* The state of the sweep with this seed, before its first case. */
uint64_t begin_sweep(int seed);
/* The next case, as a list would spell it. */
struct label draw_case(uint64_t *state);

#endif
