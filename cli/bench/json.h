/* The report for programs, which docs/command.md defines. People keep these files: a field may be
 * added, but never renamed, removed or given another meaning within a format version. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "result.h"

void print_json(const struct report *report);

#endif
