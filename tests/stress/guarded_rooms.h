/* host_target without its system calls, for one thread and operands of up to 4 MiB. */
#pragma once

#include "harness/target.h"

/* Each operand lies in a room between unreadable pages, which is mapped once. So inputs cannot be
 * read-only: one that has changed when it is released ends the process. */
struct target guarded_rooms_target(void);

/* Whether every operand that is now uploaded, output or not, still has the bytes that it got. */
bool rooms_are_untouched(void);
