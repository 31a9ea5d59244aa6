/* What a worker process does on request. A worker is a fork of the command, so the pointers in a
 * request mean the same to both. */
#ifndef CLI_WORKER_H
#define CLI_WORKER_H

#include "problem.h"
#include "result.h"

#include <limits.h>

enum command {
    BECOME_LIBRARY,   /* peer, threads; the reply's text is a peer's real path */
    BECOME_LOOP,      /* peer, threads: that many call the peer, which itself has one */
    BECOME_YARDSTICK, /* threads */
    BECOME_PYTHON,    /* peer, which is the program; the reply's text names its libraries */
    BECOME_GPU,       /* gpu_number; the reply has the device's name and memory */
    LOAD_CUBLAS,      /* peer; the reply's text is its real path */
    PREPARE,          /* task, problem: makes the operands, calls once and checks the result */
    TIME,             /* task, problem, seconds */
    RELEASE           /* frees the operands */
};

enum task {
    TASK_CALL,          /* a library's */
    TASK_LOOP,          /* a peer's single calls, for a batch */
    TASK_COPY_AND_CALL, /* Tessera's */
    TASK_USUAL_MODE,    /* Tessera's call, with batch invariance off */
    TASK_STREAM,        /* a yardstick's */
    TASK_LIMIT,         /* a yardstick's */
    TASK_TILE_BASELINE, /* whatever the problem's rival is */
    TASK_COPY,          /* a GPU's, for its bandwidth */
    TASK_GEMM           /* cuBLAS's, for a GPU's peak rate */
};

struct request {
    enum command command;
    const char *peer; /* null for Tessera */
    int threads, gpu_number;
    enum task task;
    struct problem problem;
    double seconds;
};

struct reply {
    enum outcome outcome;
    double seconds, gpu_memory;
    char text[PATH_MAX]; /* unless all is well, what happened, as in "has no ssymv_" */
};

void report_failure(struct reply *reply, const char *text);

void serve(const struct request *request, struct reply *reply);

/* One worker does all the work on a GPU, so PREPARE and TIME name the peer too. After a reply of
 * OUTCOME_FAILED it must be ended: a fault on the device spoils every later call of its process. */
void serve_gpu(const struct request *request, struct reply *reply);

#endif
