/* What can be timed. The worker takes every workload through the same steps:
 *
 *   PREPARE   choose, create, and in each way: reset the outputs, call once, check
 *   TIME      in each way: reset the outputs, and call in timed batches
 *
 * It also moves the operands to and from a GPU, so a workload only says what they are, and calls
 * its routine on whatever addresses it is given. A step that cannot go on calls give_up. */
#pragma once

#include "library.h"
#include "operands.h"
#include "worker.h"

enum { MAX_WAYS = 6 };

/* One contender's attempt at one case. */
struct trial {
    const struct workload *workload;
    const struct library *library;
    struct operands *operands;
    bool is_baseline;

    /* Set by choose. */
    int way_count; /* ways to do the same work, of which the fastest counts; 1 by default */
    entrance routine;
    struct label symbol; /* a peer's name for the routine */
    double patience;     /* if not 0, the seconds beyond a turn after which the worker is ended */
    void *details;       /* the workload's own, from allocate */

    /* Kept by the worker. */
    int way, turns;
    double best[MAX_WAYS];
};

struct workload {
    /* Finds the routine. Optional. */
    void (*choose)(struct trial *trial, const struct problem *problem);
    /* Adds the arrays of operands->problem, and fills the inputs. Within a worker, workloads with
     * the same create share their operands, and so meet the same pages and cache sets. */
    void (*create)(struct operands *operands);
    /* Does the work so many times. Returns the library's status, or 0 if it has none. Only a
     * workload with take_turn and no check can do without it. */
    int (*call)(const struct trial *trial, const struct addresses *at, long repetitions);
    /* Looks at the outputs on the host, after one call. Optional. */
    void (*check)(const struct trial *trial);
    /* Takes the place of timed calls, and returns the seconds of one repetition. Optional. */
    double (*take_turn)(const struct trial *trial, double seconds);
};

/* Makes a peer's symbol the trial's routine, or gives up as missing. */
void choose_symbol(struct trial *trial, struct label symbol);

/* matrix_calls.c: a routine of the table in any library, or the baseline of one of our forms. */
extern const struct workload matrix_call, unchecked_call;
/* batches.c: a batch call in any library, and a loop over a peer's gemm. */
extern const struct workload batch_call, batch_loop;
/* lapack_calls.c: a routine or a batch of LAPACK's, which a peer does by a loop. */
extern const struct workload lapack_call;
/* tiles.c, plain_products.c and python.c: Tessera's tile call, and its rivals. */
extern const struct workload tile_call, plain_product, python_conversion;
/* yardsticks.c: times that depend on the machine alone. */
extern const struct workload machine_limit, streaming_loop, plain_copy;

/* Starts the Python for python_conversion. Returns the versions of its libraries, or gives up. */
struct label start_python(const char *program);
