/* The ways to compute a batch of gemms. As in ../calls.c, one signature serves every type. */
#ifndef CLI_BATCH_CALLS_H
#define CLI_BATCH_CALLS_H

#include "members.h"

/* The arrays that describe groups. Flags and 32-bit sizes are ints, and native sizes int64_t. */
enum { TRANSA, TRANSB, M, N, K, LDA, LDB, LDC, SIZE, ALPHA, BETA, GROUP_ARRAYS };

struct batch_call {
    entrance routine;
    enum batch_form form;
    const struct members *members;
    int group_count;
    char *groups[GROUP_ARRAYS];
};

/* Returns false when there is no memory. The call must be released either way. */
bool bind_batch(struct batch_call *call, entrance routine, enum batch_form form,
                const struct members *members, int group_size);
void release_batch(struct batch_call *call);

/* A refused call writes nothing, and so fails the check of its result. */
void make_batch_call(const struct batch_call *call);

#endif
