#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdbool.h>

bool asks_for_help(const char *argument);
void print_help(void);

#endif
