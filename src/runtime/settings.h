/* The process's settings, read from the environment and the machine on first use. */
#pragma once

#include "runtime/isa.h"

#include <stdatomic.h>

enum { MAX_THREADS = 1024 };

typedef struct {
    atomic_bool loaded;
    atomic_bool log, batch_invariant;
    atomic_int chosen_threads; /* by tsr_set_num_threads; 0 for the default */
    int default_threads;
    isa_id isa;
    long l2_bytes; /* sizes only those blocks that cannot change a result */
    const char *default_threads_reason, *isa_reason;
} settings;

extern __attribute__((visibility("hidden"))) settings tsri_settings;
__attribute__((cold)) void tsri_load_settings(void);

static inline settings *process_settings(void) {
    if (!atomic_load_explicit(&tsri_settings.loaded, memory_order_acquire)) tsri_load_settings();
    return &tsri_settings;
}
