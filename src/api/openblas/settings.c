/* The calls by which a program asks OpenBLAS about itself and sets its threads. They answer for
 * Tessera, and say so. */
#include "runtime/thread_count.h"

#include <pthread.h>
#include <stdio.h>

EXPORTED void openblas_set_num_threads(int threads) { tsri_set_host_threads(threads); }
EXPORTED int openblas_get_num_threads(void) { return tsri_host_threads(); }
EXPORTED int openblas_get_num_procs(void) { return tsri_usable_processors(); }
EXPORTED char *openblas_get_corename(void) { return (char *)tsr_isa(); }

EXPORTED int openblas_get_parallel(void) {
    enum { HAS_OWN_THREADS = 1 }; /* 0 would mean none, and 2 OpenMP's */
    return HAS_OWN_THREADS;
}

static char configuration[64];

/* In OpenBLAS's form, from which programs read the version and the most threads. */
static void describe(void) {
    (void)snprintf(configuration, sizeof configuration, "Tessera %s %s MAX_THREADS=%d",
                   tsr_version(), tsr_isa(), MAX_THREADS);
}

EXPORTED char *openblas_get_config(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe);
    return configuration;
}

/* Fortran passes the count by address. */
EXPORTED void openblas_set_num_threads_(const int *threads) { tsri_set_host_threads(*threads); }

#define ALIAS(other_name, name) EXPORTED __typeof__(name)(other_name) __attribute__((alias(#name)));

ALIAS(goto_set_num_threads, openblas_set_num_threads)
ALIAS(openblas_get_num_threads_, openblas_get_num_threads)
ALIAS(openblas_get_num_procs_, openblas_get_num_procs)
ALIAS(openblas_get_parallel_, openblas_get_parallel)

/* Beside the routines with 64-bit integers, these have a suffix too, but still take an int. */
ALIAS(openblas_set_num_threads64_, openblas_set_num_threads)
ALIAS(openblas_get_num_threads64_, openblas_get_num_threads)
ALIAS(openblas_get_num_procs64_, openblas_get_num_procs)
ALIAS(openblas_get_parallel64_, openblas_get_parallel)
ALIAS(openblas_get_config64_, openblas_get_config)
ALIAS(openblas_get_corename64_, openblas_get_corename)
