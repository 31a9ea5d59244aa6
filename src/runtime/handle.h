#pragma once

#include "runtime/exported.h"
#include "runtime/settings.h"

enum { LOG_AS_PROCESS = -1 };

struct tsr_context {
    atomic_int threads; /* 0 follows the process */
    atomic_int log;     /* 0, 1 or LOG_AS_PROCESS */
};

int tsri_thread_limit(tsr_handle h);

static inline bool logs_calls(tsr_handle h) {
    int own = h ? h->log : LOG_AS_PROCESS;
    return own == LOG_AS_PROCESS ? process_settings()->log : own;
}
