/* What a worker process does on request. A worker is a fork of the command, so the pointers in a
 * request mean the same to both. */
#pragma once

#include "bench/result.h"

#include <limits.h>

/* Tessera, each peer in two ways or else a baseline, and the limit. */
enum { MAX_CONTENDERS = 2 * MAX_PEERS + 2 };

enum command {
    START,   /* role. The reply names a GPU and its memory, or Python's libraries. */
    LOAD,    /* peer. The reply has its real path. */
    PREPARE, /* contender to problem. Makes the operands, calls once and checks. */
    TIME,    /* contender, seconds. Takes a turn at what that contender has prepared. */
    RELEASE  /* Forgets all that was prepared. */
};

/* A worker drives a Python, or has a GPU, or else works on the CPU. */
struct role {
    const char *python;
    bool on_gpu;
    int gpu_number;
    int library_threads; /* that Tessera or a peer may use */
    int crew_size;       /* see crew.h */
};

struct request {
    enum command command;
    struct role role;
    int contender;    /* its number in the race */
    const char *peer; /* null for Tessera */
    const struct workload *workload;
    bool is_baseline;
    struct problem problem;
    double seconds;
};

struct reply {
    enum outcome outcome;
    double seconds, gpu_memory;
    char text[PATH_MAX]; /* unless all is well, what happened, as in "has no ssymv_" */
};

void serve(const struct request *request, struct reply *reply);

/* Ends the request that is being served, with this reply. After OUTCOME_FAILED the command ends the
 * worker, so nothing needs to be undone; a fault on a GPU would spoil every later call anyway. */
PRINTF_LIKE(2) _Noreturn void give_up(enum outcome outcome, const char *format, ...);
