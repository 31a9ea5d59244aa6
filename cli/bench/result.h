/* What a benchmark found, and the figures that follow from it. */
#pragma once

#include "cases/problem.h"
#include "options.h"

#include <limits.h>

enum outcome { OUTCOME_NOT_RUN, OUTCOME_OK, OUTCOME_WRONG, OUTCOME_MISSING, OUTCOME_FAILED };

struct timing {
    enum outcome outcome;
    double seconds; /* per call, if the outcome is OUTCOME_OK */
};

struct result {
    struct problem problem;
    struct timing tessera, peers[MAX_PEERS], baseline, limit;
    /* A peer has two ways to do a batch, and the better is its timing above. */
    struct timing batch_calls[MAX_PEERS], loops[MAX_PEERS];
    const char *bound; /* on a GPU, what sets the limit: "bandwidth" or "peak" */
};

/* A rate is NaN if it was not measured. */
struct gpu_survey {
    struct label name;
    double memory; /* bytes */
    double bytes_per_second, flops_per_second[TYPE_COUNT];
};

struct report {
    const struct options *options;
    char peer_paths[MAX_PEERS][PATH_MAX];
    char python_libraries[PATH_MAX]; /* empty if there is no Python */
    struct gpu_survey gpu;           /* if options->on_gpu */
    struct result *results;
    size_t count;
};

const char *name_outcome(enum outcome outcome);

/* Whether everything but the peers and Python ran, and was right. */
bool tessera_passed(const struct result *result);

/* These give NaN where there is no such figure. */
double seconds_of(const struct timing *timing);
/* The time of the baseline, or of the fastest peer that was right, over ours. */
double ratio_of(const struct result *result);
/* The limit over our time. */
double share_of(const struct result *result);

bool starts_section(const struct report *report, const struct result *result);

/* Failures, then by rising ratio, then the cases that have none by their share of the limit. */
void sort_worst_first(struct report *report);
