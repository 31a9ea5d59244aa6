/* How long a recorded call would take on a machine with a core for each thread. It is a model: it
 * follows the runtime's rules for who takes which task, and knows nothing of memory's bandwidth. */
#pragma once

#include "recording.h"

enum { MOST_CORES = 128 };

typedef struct {
    double speed[MOST_CORES]; /* by rank; a core of speed 1 takes the recorded times */
    int cores_per_l3;
} modelled_machine;

double replay(const recorded_task *call, const modelled_machine *cores);
