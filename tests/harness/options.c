#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: %s [--suite=NAME] [--seed=N] [--percent=N] [--max-work=N] [--shard=I/N]\n"
    "         [--threads=N] [--digest] [--case=N] [[--case] FIELD=VALUE...]\n"
    "  --suite=NAME   the suites whose names start so\n"
    "  --seed=N       other cases\n"
    "  --percent=N    so much of each suite; over 100 draws more\n"
    "  --max-work=N   no case with more multiply-adds\n"
    "  --shard=I/N    the I-th of every N cases\n"
    "  --threads=N    so many threads, in place of each case's own count\n"
    "  --digest       print a hash of each result\n"
    "  --case=N       only that case of the suite, counted from 0\n"
    "  FIELD=VALUE    levels 2 and 3, batches and LAPACK: the cases that match, such as type=z;\n"
    "                 with --case, the one case that the fields describe\n"
    "  --calls=N      random calls: stop after so many\n"
    "  --device=N     CUDA: that device\n"
    "  --pooled       a real GPU: reuse its allocations\n";

/* Far more than any use needs, and too little for a product with a count of cases to overflow. */
enum { MOST_PERCENT = 1000000, MOST_THREADS = 1024 };

bool refuse_options(const struct options *options, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: ", options->program);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    fprintf(stderr, usage, options->program);
    return false;
}

/* Returns the end of the digits, or null if there are none or too many. */
static const char *read_number(const char *text, int64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return end == text || errno ? NULL : end;
}

bool parse_number(const char *text, int64_t *number) {
    const char *end = read_number(text, number);
    return end && *end == '\0';
}

static bool parse_between(const char *text, int64_t least, int64_t most, int64_t *number) {
    return parse_number(text, number) && least <= *number && *number <= most;
}

static bool parse_shard(const char *text, struct options *options) {
    const char *slash = read_number(text, &options->shard);
    return slash && *slash == '/' && options->shard >= 1 &&
           parse_between(slash + 1, options->shard, INT64_MAX, &options->shards);
}

static bool add_field(struct options *options, const char *word) {
    int count = 0;
    while (options->fields[count]) count++;
    if (count == MOST_FIELDS) return false;
    options->fields[count] = word;
    return true;
}

/* FIELD is what getopt_long returns for a word that is no option. */
enum key {
    FIELD = 1,
    SUITE,
    SEED,
    PERCENT,
    MAX_WORK,
    SHARD,
    THREADS,
    DIGEST,
    CASE,
    CALLS,
    DEVICE,
    POOLED
};

static bool apply(struct options *options, int key, const char *value) {
    struct selection *selection = &options->selection;
    switch (key) {
    case SEED: return parse_number(value, &selection->seed);
    case PERCENT: return parse_between(value, 1, MOST_PERCENT, &selection->percent);
    case MAX_WORK: return parse_between(value, 0, INT64_MAX, &selection->max_work);
    case SHARD: return parse_shard(value, options);
    case THREADS: return parse_between(value, 1, MOST_THREADS, &options->threads);
    case CALLS: return parse_between(value, 1, INT64_MAX, &options->calls);
    case DEVICE: return parse_between(value, 0, INT32_MAX, &options->device);
    case FIELD: return add_field(options, value);
    case SUITE: selection->suite = value; return true;
    case DIGEST: options->prints_digests = true; return true;
    case POOLED: options->is_pooled = true; return true;
    case CASE:
        if (value) return parse_between(value, 0, INT32_MAX, &options->case_number);
        options->is_described = true;
        return true;
    default: return false;
    }
}

bool parse_options(struct options *options, int argc, char **argv) {
    static const struct option known[] = {{"suite", required_argument, NULL, SUITE},
                                          {"seed", required_argument, NULL, SEED},
                                          {"percent", required_argument, NULL, PERCENT},
                                          {"max-work", required_argument, NULL, MAX_WORK},
                                          {"shard", required_argument, NULL, SHARD},
                                          {"threads", required_argument, NULL, THREADS},
                                          {"digest", no_argument, NULL, DIGEST},
                                          {"case", optional_argument, NULL, CASE},
                                          {"calls", required_argument, NULL, CALLS},
                                          {"device", required_argument, NULL, DEVICE},
                                          {"pooled", no_argument, NULL, POOLED},
                                          {0}};
    opterr = 0;
    optind = 0; /* which starts afresh, for a program that runs several families */
    while (true) {
        const int word = optind > 0 ? optind : 1;
        const int key = getopt_long(argc, argv, "-", known, NULL);
        if (key == -1) break;
        if (!apply(options, key, optarg))
            return refuse_options(options, "cannot use the argument %s", argv[word]);
    }
    return optind >= argc || refuse_options(options, "cannot use the argument %s", argv[optind]);
}
