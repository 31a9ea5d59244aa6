/* Times that depend on the machine alone. They use the team, which must have been started. */
#ifndef CLI_YARDSTICKS_H
#define CLI_YARDSTICKS_H

#include "operands.h"

/* The limit of a problem: the longer of reading its operands and doing its arithmetic. */
struct limit {
    char *buffer;
    size_t buffer_bytes;
    int threads;
    double bytes, float_flops;                       /* of the problem */
    double seconds_per_byte, seconds_per_float_flop; /* the best so far */
};

/* Returns false when there is no memory. */
bool create_limit(struct limit *limit, const struct problem *problem, int threads);
void destroy_limit(struct limit *limit);
double time_limit(struct limit *limit, double seconds);

/* A loop that reads the diagonals of A and the input, and writes the output, of a problem in
 * diagonal-major storage. */
double time_stream(const struct operands *operands, double seconds);

#endif
