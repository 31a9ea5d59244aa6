/* All that fixes the bits of a result.
 *
 * The order of every sum follows from the routine, the type, the flags, the sizes and this file,
 * and from nothing else. These figures are therefore the same on every machine, even where they
 * were first chosen to suit a cache. A change here changes results: the digests in tests/digests
 * must be recorded again, and the changelog must say where. What may follow the machine is in
 * runtime/machine.h. */
#pragma once

#include "core/view.h"

/* A line is 64 bytes of scalars, whatever the width of a register. A dot product outside level 1
 * keeps one running sum for each element of a line. */
enum { LINE = 64 / SCALAR_BYTES };

/* Levels 1 and 2 cut a long sum into tasks that read at least this many scalars, which is about a
 * thread's worth. Each task keeps its own sums, and those are added in the order of the tasks. */
enum { TASK_SCALARS = (128 << 10) / SCALAR_BYTES };

/* Level 3 sums this many terms in one chain before it adds them to C. */
enum { DEPTH = 256 };
