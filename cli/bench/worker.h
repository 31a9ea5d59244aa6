/* What a worker process does on request. A worker is a fork of the command, so the pointers in a
 * request mean the same to both. */
#ifndef CLI_WORKER_H
#define CLI_WORKER_H

#include "problem.h"
#include "result.h"

#include <limits.h>

enum command {
    BECOME_LIBRARY,   /* peer, threads; the reply's text is a peer's real path */
    BECOME_YARDSTICK, /* threads */
    PREPARE,          /* task, problem: makes the operands, calls once and checks the result */
    TIME,             /* task, seconds */
    RELEASE           /* frees the operands */
};

/* The first two are a library's, the others a yardstick's. */
enum task { TASK_CALL, TASK_COPY_AND_CALL, TASK_STREAM, TASK_LIMIT };

struct request {
    enum command command;
    const char *peer; /* null for Tessera */
    int threads;
    enum task task;
    struct problem problem;
    double seconds;
};

struct reply {
    enum outcome outcome;
    double seconds;
    char text[PATH_MAX]; /* unless all is well, what happened, as in "has no ssymv_" */
};

void serve(const struct request *request, struct reply *reply);

#endif
