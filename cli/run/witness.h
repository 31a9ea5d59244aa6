/* A signal that went to the whole process group, as Ctrl-C does, has reached the command already.
 * Nothing in a signal says so. The witness is an idle process in the group, which can be asked. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct witness {
    pid_t process; /* negative if it could not be started; then it has got nothing */
    int socket;
};

/* All signals must be blocked. `command` is the tail of main's arguments. */
struct witness start_witness(char **command);
/* Whether the witness has got this signal since it was last asked. */
bool witness_got(const struct witness *witness, int number);
void end_witness(const struct witness *witness);
