/* A problem's operands on the GPU, in so many copies that each has left L2 before its next turn. */
#ifndef CLI_ROTATION_H
#define CLI_ROTATION_H

#include "bench/operands.h"

struct rotation {
    struct operands host;  /* periodic; what a check compares with */
    struct operands first; /* on the device; each array is followed by its other copies */
    size_t a_pitch, input_pitch, pitch; /* bytes from copy to copy; the last is the output's */
    size_t copies, next;
};

size_t count_copies(const struct problem *problem);
/* The distance between the copies of an array. */
size_t pitch_for(size_t bytes);
/* Each copy repeats the pattern, which is on the host. Without one, they are only allocated. */
void *create_copies(size_t copies, size_t bytes, const void *pattern, size_t pattern_bytes);

void create_rotation(struct rotation *rotation, const struct problem *problem);
void destroy_rotation(struct rotation *rotation);

struct operands next_copy(struct rotation *rotation);

/* load_output, for every copy. */
void load_outputs(const struct rotation *rotation);

#endif
