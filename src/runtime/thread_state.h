/* What the library keeps for each thread, and frees when the thread ends. */
#pragma once

#include "runtime/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    arena scratch;
    bool swept_backwards;  /* the direction of this thread's latest sweep; see team.h */
    int usable_processors; /* as this thread found them at `last_look`; see processors.h */
    int64_t last_look;
    char error[256];
} thread_state;

/* Null when there is no memory for it. */
thread_state *tsri_thread_state(void);
