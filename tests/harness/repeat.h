/* The command that repeats the current case, which is printed if it fails, crashes or is stopped.
 */
#pragma once

#include "options.h"

enum { CHOICE_SIZE = 512 };

/* The choice is the options that pick this case and no other. */
void set_repeat_command(const struct options *options, bool is_cpu, const char *choice);
/* One indented line, with its newline. */
const char *repeat_command(void);

/* From now on, a crash or SIGTERM prints the command before it ends the process. */
void report_fatal_signals(void);
