/* A cuBLAS program, in C or C++, that runs on Tessera once its include is changed:
 *
 *   nvcc from_cublas.c -lcublas
 *   nvcc from_cublas.c -DWITH_TESSERA -I../include -L../build/lib -ltessera
 *
 * It solves L L' X = B, with B made from a known X, and finds the largest element of X. */
#ifdef WITH_TESSERA
#include <tessera/cublas_compat.h>
#else
#include <cublas_v2.h>
#endif

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 3, COLUMNS = 2 };

static void check(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    fprintf(stderr, "%s\n", cublasGetStatusName(status));
    exit(1);
}

static float *new_matrix(int rows, int columns) {
    void *memory = NULL;
    if (cudaMalloc(&memory, sizeof(float) * rows * columns) != cudaSuccess)
        check(CUBLAS_STATUS_ALLOC_FAILED);
    return (float *)memory;
}

int main(void) {
    const float l[] = {2, 1, 4, /**/ 0, 1, 3, /**/ 0, 0, 2}, one = 1, zero = 0;
    const float x[] = {1, 2, 3, /**/ 4, -6, 5};
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    const cublasSideMode_t left = CUBLAS_SIDE_LEFT;
    const cublasDiagType_t diag = CUBLAS_DIAG_NON_UNIT;

    cublasHandle_t handle;
    check(cublasCreate(&handle));
    float *gpu_l = new_matrix(N, N), *gpu_x = new_matrix(N, COLUMNS);
    float *gpu_t = new_matrix(N, COLUMNS), *gpu_b = new_matrix(N, COLUMNS);
    check(cublasSetMatrix(N, N, sizeof *l, l, N, gpu_l, N));
    check(cublasSetMatrix(N, COLUMNS, sizeof *x, x, N, gpu_x, N));

    /* T = L' X and B = L T */
    check(cublasStrmm(handle, left, lower, CUBLAS_OP_T, diag, N, COLUMNS, &one, gpu_l, N, gpu_x, N,
                      gpu_t, N));
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, COLUMNS, N, &one, gpu_l, N, gpu_t, N,
                      &zero, gpu_b, N));
    /* Two solves turn B back into X. */
    check(
        cublasStrsm(handle, left, lower, CUBLAS_OP_N, diag, N, COLUMNS, &one, gpu_l, N, gpu_b, N));
    check(
        cublasStrsm(handle, left, lower, CUBLAS_OP_T, diag, N, COLUMNS, &one, gpu_l, N, gpu_b, N));

    int largest = 0;
    float row[COLUMNS];
    check(cublasIsamax(handle, N * COLUMNS, gpu_b, 1, &largest));
    check(cublasGetVector(COLUMNS, sizeof *row, gpu_b + 1, N, row, 1));
    printf("row 2 = %g %g, largest at %d\n", row[0], row[1], largest);

    cudaFree(gpu_l);
    cudaFree(gpu_x);
    cudaFree(gpu_t);
    cudaFree(gpu_b);
    check(cublasDestroy(handle));
    return 0;
}
