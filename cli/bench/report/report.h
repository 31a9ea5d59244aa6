/* What a benchmark prints. */
#pragma once

#include "bench/result.h"

/* The table is for people. Its head needs only the problems of the results. */
void print_table_head(const struct report *report);
void print_table_row(const struct report *report, const struct result *result);
/* The lines under it: the means, and whether all was right. */
void print_summary(const struct report *report);

/* As the table shows these figures, with a dash for NaN. */
struct label spell_ratio(double ratio);
struct label spell_share(double share);
double giga_elements_per_second(const struct result *result);

/* JSON is for programs, and docs/command.md defines it. People keep these files: a field may be
 * added, but never renamed, removed or given another meaning within a format version. */
void print_json(const struct report *report);
