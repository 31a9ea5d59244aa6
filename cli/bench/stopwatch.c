#include "stopwatch.h"

#include <math.h>
#include <time.h>

/* Long enough to drown the cost of the clock, short enough to fit between interrupts. */
#define SHORTEST_BATCH 400e-6

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The first batches run with cold caches and sleeping threads. They need no special treatment:
 * later ones beat them, and a batch that has become too short is doubled. */
double best_time(repeater *repeat, void *context, double seconds) {
    double deadline = now() + seconds, best = INFINITY;
    for (long repetitions = 1;;) {
        double start = now();
        repeat(context, repetitions);
        double end = now();
        if (end - start < SHORTEST_BATCH)
            repetitions *= 2;
        else
            best = fmin(best, (end - start) / (double)repetitions);
        if (end >= deadline && isfinite(best)) return best;
    }
}
