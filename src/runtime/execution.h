/* The execution context: all that an operation needs beside its operands. An entrance makes one for
 * its call, and the team makes one for each thread that runs the call's tasks. So a context belongs
 * to one thread, and a task must use the one that it is given. */
#pragma once

#include "runtime/arena.h"
#include "runtime/handle.h"

typedef struct team team;

typedef struct {
    tsr_handle handle; /* the call's settings and back end; null for the process's, on the CPU */
    arena *scratch;    /* this thread's arena; null until it is first needed */

    /* The threads that this one may share its work with; see team.h. The call itself has no team
     * yet, and its size is 0 until the settings have been asked how large a team may be. A task
     * that must keep to its own thread has no team and a size of 1. */
    team *team;
    int rank, size;
    int depth; /* the jobs that enclose this task */
} execution;

/* The context of a call that has just come in. It lasts until the end of the enclosing block. */
#define EXECUTION_OF(h) (&(execution){.handle = (h)})

/* tsri_take and tsri_release, on this thread's arena. */
static inline void *take_scratch(execution *e, size_t bytes) {
    if (!e->scratch) e->scratch = tsri_own_arena();
    return tsri_take(e->scratch, bytes);
}

static inline void release_scratch(execution *e, void *mark) {
    if (mark) tsri_release(e->scratch, mark);
}
