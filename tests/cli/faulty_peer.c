/* A BLAS with a different vice in each routine. Only lower, untransposed calls are expected. */
#include "fortran.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

fortran_trmv strmv_, dtrmv_, ctrmv_, ztrmv_;

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "unset";
}

/* It chatters on standard output, about what it can see of its process. */
__attribute__((constructor)) static void chatter(void) {
    printf("peer sees OMP=%s OPENBLAS=%s MKL=%s BLIS=%s CORETYPE=%s L2=%s dsymv_=%s\n",
           setting("OMP_NUM_THREADS"), setting("OPENBLAS_NUM_THREADS"), setting("MKL_NUM_THREADS"),
           setting("BLIS_NUM_THREADS"), setting("OPENBLAS_CORETYPE"), setting("OPENBLAS_L2_SIZE"),
           dlsym(RTLD_DEFAULT, "dsymv_") ? "visible" : "hidden");
    fflush(stdout);
}

/* Right with a unit diagonal, since it never looks at the diagonal; wrong otherwise.
 * It exits if x has drifted from the magnitudes that one call can give it. */
void dtrmv_(const char *uplo, const char *trans, const char *diag, const int *n, const void *a,
            const int *lda, void *x, const int *incx, size_t l1, size_t l2, size_t l3) {
    const double *matrix = a;
    double *vector = x;
    for (int i = *n - 1; i >= 0; i--) {
        for (int j = 0; j < i; j++) vector[i] += matrix[i + j * *lda] * vector[j];
        if (vector[i] > *n || vector[i] < -*n) _exit(9);
    }
}

void strmv_(const char *uplo, const char *trans, const char *diag, const int *n, const void *a,
            const int *lda, void *x, const int *incx, size_t l1, size_t l2, size_t l3) {
    raise(SIGKILL);
}

void ctrmv_(const char *uplo, const char *trans, const char *diag, const int *n, const void *a,
            const int *lda, void *x, const int *incx, size_t l1, size_t l2, size_t l3) {
    exit(7);
}

void ztrmv_(const char *uplo, const char *trans, const char *diag, const int *n, const void *a,
            const int *lda, void *x, const int *incx, size_t l1, size_t l2, size_t l3) {
    fputs("peer hangs\n", stderr);
    for (;;) pause();
}

/* NOLINTEND(misc-unused-parameters) */
