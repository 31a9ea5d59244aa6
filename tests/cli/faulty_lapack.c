/* A LAPACK over Tessera's native calls. Its routines in double precision each break one rule,
 * mostly with a small residual. Those in single precision are right, and exit if they are treated
 * unfairly.
 */
#include <stdlib.h>
#include <string.h>
#include <tessera.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

enum { QUERY = -1, UNFAIR = 9 };

/* It does not pivot. */
void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *ipiv, int *info) {
    for (int k = 0; k < *m && k < *n; k++) {
        ipiv[k] = k + 1;
        for (int i = k + 1; i < *m; i++) {
            a[i + k * *lda] /= a[k + k * *lda];
            for (int j = k + 1; j < *n; j++) a[i + j * *lda] -= a[i + k * *lda] * a[k + j * *lda];
        }
    }
    *info = 0;
}

/* Its last pivot is out of range. */
void dgesv_(const int *n, const int *nrhs, double *a, const int *lda, int *ipiv, double *b,
            const int *ldb, int *info) {
    tsr_dgesv(NULL, *n, *nrhs, a, *lda, ipiv, b, *ldb, info);
    ipiv[*n - 1] = 1 << 30;
}

/* Its last pivot is half of a pair. */
void dsytrf_(const char *uplo, const int *n, double *a, const int *lda, int *ipiv, double *work,
             const int *lwork, int *info) {
    if (*lwork == QUERY) return;
    tsr_dsytrf(NULL, TSR_LOWER, *n, a, *lda, ipiv, info);
    ipiv[*n - 1] = -ipiv[*n - 1];
}

/* It clears an element of the other half. */
void dpotrf_(const char *uplo, const int *n, double *a, const int *lda, int *info) {
    tsr_dpotrf(NULL, TSR_LOWER, *n, a, *lda, info);
    a[*lda] = 0;
}

/* It does the same to its input. */
void dpotrs_(const char *uplo, const int *n, const int *nrhs, double *a, const int *lda, double *b,
             const int *ldb, int *info) {
    tsr_dpotrs(NULL, TSR_LOWER, *n, *nrhs, a, *lda, b, *ldb);
    a[*lda] = 0;
    *info = 0;
}

/* It reports a failure. */
void dpotri_(const char *uplo, const int *n, double *a, const int *lda, int *info) {
    tsr_dpotri(NULL, TSR_LOWER, *n, a, *lda, info);
    *info = 3;
}

/* It does not pivot. */
void dgeqp3_(const int *m, const int *n, double *a, const int *lda, int *jpvt, double *tau,
             double *work, const int *lwork, int *info) {
    if (*lwork == QUERY) return;
    tsr_dgeqrf(NULL, *m, *n, a, *lda, tau);
    for (int j = 0; j < *n; j++) jpvt[j] = j + 1;
    *info = 0;
}

/* It solves a wide system by its first columns, which is not the least solution. */
void dgels_(const char *trans, const int *m, const int *n, const int *nrhs, double *a,
            const int *lda, double *b, const int *ldb, double *work, const int *lwork, int *info) {
    if (*lwork == QUERY) return;
    tsr_dgels(NULL, TSR_NO_TRANS, *m, *m, 1, a, *lda, b, *ldb, info);
    for (int i = *m; i < *n; i++) b[i] = 0;
}

/* It asks for an absurd workspace. */
void dgelqf_(const int *m, const int *n, double *a, const int *lda, double *tau, double *work,
             const int *lwork, int *info) {
    *work = 1e300;
}

/* It needs more than any formula would give, and all of it to itself. */
void sgeqrf_(const int *m, const int *n, float *a, const int *lda, float *tau, float *work,
             const int *lwork, int *info) {
    enum { NEEDED = 100003 };
    *info = 0;
    if (*lwork == QUERY) {
        *work = NEEDED;
        return;
    }
    if (*lwork < NEEDED) _exit(UNFAIR);
    float **owner = (float **)work;
    memset(work, 0, NEEDED * sizeof *work);
    *owner = a;
    tsr_sgeqrf(NULL, *m, *n, a, *lda, tau);
    if (*owner != a) _exit(UNFAIR);
}

/* Every call must find what the first one found. */
void sposv_(const char *uplo, const int *n, const int *nrhs, float *a, const int *lda, float *b,
            const int *ldb, int *info) {
    static float first_a, first_b;
    const float last_of_a = a[(*n - 1) * (*lda + 1)];
    if (first_a == 0) {
        first_a = last_of_a;
        first_b = *b;
    }
    if (last_of_a != first_a || *b != first_b) _exit(UNFAIR);
    tsr_sposv(NULL, TSR_LOWER, *n, *nrhs, a, *lda, b, *ldb, info);
}

/* NOLINTEND(misc-unused-parameters) */
