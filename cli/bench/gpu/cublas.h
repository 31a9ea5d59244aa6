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
};

/* Loads each library once. Returns null, with the reason in text, if it cannot. */
const struct cublas *load_cublas(const char *name, char text[PATH_MAX]);

/* The symbol for a type's letter and a routine, such as 's' and "symv". */
struct label cublas_symbol(char type, const char *routine);

/* Each serves all four types, and returns cuBLAS's status. */
cublas_caller call_cublas_symv, call_cublas_sbmv, call_cublas_trmv, call_cublas_tbmv,
    call_cublas_symm, call_cublas_gemm, call_cublas_syrk, call_cublas_trsm;

#endif
