/* The report for people. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "result.h"

/* Needs only the problems of the results. */
void print_table_head(const struct report *report);
void print_table_row(const struct report *report, const struct result *result);
void print_table_summary(const struct report *report);

#endif
