/* Scratch memory for the few methods that have no way to their bits without it. It comes from the
 * arena as a rule, and failing that from the reserve: one mapping, made at load, for which threads
 * queue.
 *
 * A context that holds some of the reserve keeps to its own thread. So the holder never waits for
 * a task, which might itself be in the queue. */
#pragma once

#include "runtime/execution.h"

#include <stdbool.h>

/* The most that one thread may hold at a time. Pages that are never used cost no memory. */
enum { RESERVE_BYTES = 12 << 20 };

typedef struct {
    void *start; /* on a page, and never null */
    bool is_reserved;
    /* What the context had before. */
    team *team;
    int size;
} workspace;

workspace tsri_take_workspace(execution *e, size_t bytes);

/* Workspaces and other scratch memory are released in the opposite order to their taking. */
void tsri_release_workspace(execution *e, const workspace *held);
