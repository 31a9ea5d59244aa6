/* The table of a sweep, after its head. */
#ifndef CLI_RANKING_H
#define CLI_RANKING_H

#include "result.h"

/* Sorts the results, worst first, and prints their rows and the summary. */
void print_ranking(struct report *report);

#endif
