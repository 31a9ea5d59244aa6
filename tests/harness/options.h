/* The command line of every program that draws cases. docs/testing.md explains it. */
#pragma once

#include "selection.h"

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };
enum { NOT_GIVEN = -1, MOST_FIELDS = 40 };

struct options {
    const char *program;
    struct selection selection;
    int64_t shard, shards; /* the process takes the shard-th of every so many cases, from 1 */
    int64_t case_number;   /* in its suite, or NOT_GIVEN */
    bool is_described;     /* the fields describe one case, and are no filter */
    const char *fields[MOST_FIELDS + 1]; /* the words FIELD=VALUE, and a null */
    bool prints_digests;
    int64_t threads; /* in place of each case's own count, or NOT_GIVEN */
    int64_t calls;   /* where a suite without an end stops, or NOT_GIVEN */
    int64_t device;  /* or NOT_GIVEN */
    bool is_pooled;
};

/* Changes those that the arguments name. Says what is wrong, and returns false, if one is bad. */
bool parse_options(struct options *options, int argc, char **argv);
/* Prints the complaint and the usage, and returns false. */
__attribute__((format(printf, 2, 3))) bool refuse_options(const struct options *options,
                                                          const char *format, ...);

/* Whether the text is a whole number, and nothing else. */
bool parse_number(const char *text, int64_t *number);
