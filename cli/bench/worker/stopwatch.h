#pragma once

/* In seconds, from some fixed moment. */
double now(void);

typedef void repeater(void *context, long repetitions);

/* Times batches of repetitions for about that long, and at least one batch.
 * Returns the seconds per repetition of the fastest batch. */
double best_time(repeater *repeat, void *context, double seconds);

/* Runs a batch and returns the seconds that it took. */
typedef double batch_timer(void *context, long repetitions);

/* best_time, for batches that have a clock of their own. */
double best_batch(batch_timer *time_batch, void *context, double seconds);
