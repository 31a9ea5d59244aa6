/* The process's settings, read from the environment and the machine on first use. */
#pragma once

#include "runtime/isa.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { MAX_THREADS = 1024 };

typedef struct {
    atomic_bool loaded;

    /* The only two that a call can change afterwards. */
    atomic_int log, batch_invariant;

    /* thread_count.c makes the count of threads from these. */
    int default_threads;   /* from a variable, or else MAX_THREADS */
    bool has_own_variable; /* That variable is TESSERA_NUM_THREADS. */
    int openmp_variable;   /* OMP_NUM_THREADS, or 0 */
    int cpu_quota;         /* as tsri_cpu_quota gives it */

    /* cpu/variants.h chooses each family's kernels from these. */
    isa_id isa;            /* the best of `allowed_isas`, which tsr_isa() names */
    isa_id common_isa;     /* the best of them that every family has */
    isa_set allowed_isas;  /* those that both the processor and TESSERA_ISA allow */
    isa_set narrower_isas; /* those of them up to the narrower relative of `isa` */

    bool allows_wgmma; /* cuda/tile/groups.c says why that is not the default */

    /* Where `default_threads` and `isa` come from, in words for the user. */
    const char *default_threads_reason, *isa_reason;
} settings;

/* Only a caller that has seen `loaded` may read this directly. */
extern __attribute__((visibility("hidden"))) settings tsri_settings;
__attribute__((cold)) void tsri_load_settings(void);

static inline settings *process_settings(void) {
    if (!atomic_load_explicit(&tsri_settings.loaded, memory_order_acquire)) tsri_load_settings();
    return &tsri_settings;
}

/* The CPU time that this process's control groups allow, in whole CPUs rounded up, or 0 if they
 * set no limit. `root` stands before /proc and /sys: "" for the real ones. */
int tsri_cpu_quota(const char *root);
