/* What the library keeps for each thread, and frees when the thread ends. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A calling thread runs tasks while it holds what they share, and perhaps a small result too. */
typedef enum { SCRATCH_OF_RESULT, SCRATCH_OF_CALL, SCRATCH_OF_TASK, SCRATCH_AREAS } scratch_area;

typedef struct {
    struct scratch {
        void *start;
        size_t bytes;
    } scratch[SCRATCH_AREAS];
    bool swept_backwards;  /* the direction of this thread's latest sweep; see pool.h */
    int usable_processors; /* as this thread found them at `last_look`; see processors.h */
    int64_t last_look;
    char error[256];
} thread_state;

/* Null when there is no memory for it. */
thread_state *tsri_thread_state(void);

/* Page-aligned memory with arbitrary contents, valid until this thread's next request for the
 * same area. Null when there is none to be had. */
void *tsri_scratch(scratch_area area, size_t bytes);

/* Ends the use of an area. It is kept for the next call unless it is unusually large. */
void tsri_scratch_done(scratch_area area);
