/* Runs a program so that, from outside, this process seems to be that program. */
#pragma once

#include <stdatomic.h>

/* Passes signals on until the command ends, and returns its wait status. Of this process's
 * descriptors, only standard error stays open. The flag must be in shared memory. */
int run_child(char **command, atomic_bool *not_started);

/* Exits, or dies of a signal, as the wait status says. */
_Noreturn void end_like(int status);
