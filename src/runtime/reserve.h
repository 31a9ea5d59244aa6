/* Keeping a part of a team for one task's jobs.
 *
 * A member that joins a nested job stays until that has no task left. So a task with many short
 * jobs, such as a factorisation's panel, would get no help beside a task with a long one. */
#pragma once

#include "runtime/execution.h"

/* From now on, this many members help with no jobs but this task's own. They are its thread and the
 * ranks after that. The others may still help it too. The task must end by reserving 0. A team has
 * one reservation at a time, and without a team this does nothing. */
void tsri_reserve(const execution *e, int members);
