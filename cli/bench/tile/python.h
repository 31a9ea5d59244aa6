/* A Python with ml_dtypes, as a worker's child. It waits for input whenever the worker is stopped.
 * If it ends, the worker ends in the same way. */
#ifndef CLI_TILE_PYTHON_H
#define CLI_TILE_PYTHON_H

#include "operands.h"

/* The reply names the versions of its libraries, or says why it cannot be used. */
void start_python(const char *program, struct reply *reply);

/* Python makes arrays of its own for the operands, converts once, and hands back the output. */
void convert_in_python(const struct tile_operands *operands);
/* A batch_timer for that conversion. */
double time_python_batch(void *unused, long repetitions);

#endif
