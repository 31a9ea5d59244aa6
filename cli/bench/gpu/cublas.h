/* A cuBLAS library, loaded into the GPU's worker. */
#ifndef CLI_CUBLAS_H
#define CLI_CUBLAS_H

#include "bench/routines.h"
#include "cublas_abi.h"

#include <limits.h>

struct cublas {
    const char *name;
    char path[PATH_MAX];
    void *library;
    void *handle; /* in the default math mode, on the default stream of the current context */
    cublas_status_string *status_string;
    cublas_set_pointer_mode *set_pointer_mode;
};

/* Loads each library once. Returns null, with the reason in text, if it cannot. */
const struct cublas *load_cublas(const char *name, char text[PATH_MAX]);

struct label cublas_symbol(const struct routine *routine);

#endif
