#pragma once

#include <stdbool.h>

bool asks_for_help(const char *argument);
void print_help(void);
