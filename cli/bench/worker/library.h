/* The libraries that a worker calls: Tessera, a BLAS on the CPU, or cuBLAS on a GPU. */
#pragma once

#include "bench/gpu/cublas_abi.h"

#include <limits.h>

struct library {
    const char *name; /* as --peer gives it */
    char path[PATH_MAX];
    void *module; /* from dlopen; null for Tessera */
    void *handle; /* null on the CPU; cuBLAS's is in its default modes, on the default stream */
    cublas_status_string *status_string;
    cublas_set_pointer_mode *set_pointer_mode;
};

/* Gives Tessera, and any peer that is loaded later, this many threads and no handicap. */
void configure_libraries(int threads);

/* Tessera if the name is null. Loads a peer only once, and gives up as missing if it cannot. */
const struct library *open_library(const char *name);

/* Says what a status that is not 0 means, from this routine. */
_Noreturn void give_up_on_status(const struct library *library, const char *symbol, int status);

void set_pointer_mode(const struct library *library, tsr_pointer_mode mode);
