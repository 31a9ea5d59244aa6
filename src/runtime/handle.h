#pragma once

#include "runtime/exported.h"
#include "runtime/settings.h"

enum { AS_PROCESS = -1 };

struct tsr_context {
    atomic_int threads;         /* 0 follows the process */
    atomic_int log;             /* 0, 1 or AS_PROCESS */
    atomic_int batch_invariant; /* likewise */
    struct gpu *gpu;            /* null for the CPU */
    bool scalars_on_device;
    /* Frees the GPU's part. Through this pointer, the runtime depends on no back end. */
    tsr_status (*close_gpu)(struct gpu *gpu, const char *routine);
};

static inline struct gpu *gpu_of(tsr_handle h) { return h ? h->gpu : NULL; }

tsr_status tsri_create(tsr_handle *h, const char *routine);

static inline bool logs_calls(tsr_handle h) {
    int own = h ? h->log : AS_PROCESS;
    return own == AS_PROCESS ? process_settings()->log : own;
}

static inline bool is_batch_invariant(tsr_handle h) {
    int own = h ? h->batch_invariant : AS_PROCESS;
    return own == AS_PROCESS ? process_settings()->batch_invariant : own;
}
