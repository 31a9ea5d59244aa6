/* The process's settings, read from the environment and the machine on first use. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* The instruction sets that have kernels, in order of preference, least first. */
typedef enum { ISA_GENERIC, ISA_NOFMA, ISA_NEON, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa_id;

extern const char *const tsri_isa_names[ISA_COUNT];
bool tsri_isa_runs_here(isa_id isa);

enum { MAX_THREADS = 1024 };

typedef struct {
    atomic_bool loaded;
    atomic_int log, batch_invariant;
    int default_threads;   /* from a variable, or else MAX_THREADS; see thread_count.c */
    bool has_own_variable; /* that variable is TESSERA_NUM_THREADS */
    int openmp_variable;   /* OMP_NUM_THREADS, or 0 */
    int cpu_quota;         /* as tsri_cpu_quota gives it */
    isa_id isa;
    const char *default_threads_reason, *isa_reason;
} settings;

extern __attribute__((visibility("hidden"))) settings tsri_settings;
__attribute__((cold)) void tsri_load_settings(void);

/* The CPU time that this process's control groups allow, in whole CPUs rounded up, or 0 if they
 * set no limit. `root` stands before /proc and /sys: "" for the real ones. */
int tsri_cpu_quota(const char *root);

static inline settings *process_settings(void) {
    if (!atomic_load_explicit(&tsri_settings.loaded, memory_order_acquire)) tsri_load_settings();
    return &tsri_settings;
}
