/* What a worker does with a batch. TASK_LOOP needs the team to have been started. */
#ifndef CLI_BATCH_WORKER_H
#define CLI_BATCH_WORKER_H

#include "../worker.h"

/* The peer is null for Tessera. */
void prepare_batch(const struct request *request, void *peer, struct reply *reply);
double time_batch_call(double seconds);
void release_members(void);

#endif
