/* Where cases come from: a suite, a file, a sweep or the command line. Each gives lines of text,
 * and one parser reads them all. */
#pragma once

#include "bench/options.h"
#include "problem.h"

struct case_list {
    struct problem *problems; /* to be freed */
    size_t count;
};

/* The cases that the command line asks for. Fails at the first bad one, and if there is none. */
struct case_list load_cases(const struct options *options);

enum { MAX_CASE_LENGTH = 200 };
#define BLANKS " \t\f\v"

/* Reads a routine, its letters, its tiles, its sizes and its fields, from a line that is not blank
 * and has no comment. Returns false, with the cause, if it is bad. */
bool parse_case(const char *line, struct problem *problem, struct label *cause);

/* A built-in list, from a file in ../suites. */
struct suite {
    const char *name, *purpose, *cases;
};
extern const struct suite suites[];
extern const size_t suite_count;

/* Ignores letter case. Returns null for an unknown name. */
const struct suite *find_suite(const char *name);

/* The state of the sweep with this seed, before its first case. */
uint64_t begin_sweep(int seed);
/* Its next case, as a list would spell it. */
struct label draw_case(uint64_t *state, enum routine_set set);
