#ifndef CLI_STOPWATCH_H
#define CLI_STOPWATCH_H

typedef void repeater(void *context, long repetitions);

/* Times batches of repetitions for about that long, and at least one batch.
 * Returns the seconds per repetition of the fastest batch. */
double best_time(repeater *repeat, void *context, double seconds);

#endif
