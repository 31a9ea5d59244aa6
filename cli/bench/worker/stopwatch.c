#include "stopwatch.h"

#include <math.h>
#include <time.h>

/* Long enough to drown the cost of the clock, short enough to fit between interrupts. */
#define SHORTEST_BATCH 400e-6

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The first batches run with cold caches and sleeping threads. They need no special treatment:
 * later ones beat them, and a batch that has become too short is doubled. */
double best_batch(batch_timer *time_batch, void *context, double seconds) {
    double deadline = now() + seconds;
    double best = INFINITY;
    long repetitions = 1;
    for (;;) {
        double taken = time_batch(context, repetitions);
        if (taken < SHORTEST_BATCH)
            repetitions *= 2;
        else
            best = fmin(best, taken / (double)repetitions);
        if (now() >= deadline && isfinite(best)) return best;
    }
}

struct host_work {
    repeater *repeat;
    void *context;
};

static double time_on_host(void *context, long repetitions) {
    const struct host_work *work = context;
    double start = now();
    work->repeat(work->context, repetitions);
    return now() - start;
}

double best_time(repeater *repeat, void *context, double seconds) {
    return best_batch(time_on_host, &(struct host_work){repeat, context}, seconds);
}
