/* The grammar of one case: routine, letters, sizes, fields. */
#ifndef CLI_CASE_LINE_H
#define CLI_CASE_LINE_H

#include "problem.h"

enum { MAX_CASE_LENGTH = 200 };
#define BLANKS " \t\f\v"

struct cause {
    char text[2 * MAX_CASE_LENGTH];
};

/* The line is not blank and has no comment. Returns false, with the cause, if it is bad. */
bool parse_case(const char *line, struct problem *problem, struct cause *cause);

#endif
