/* tessera/cublas_compat.h alone, with memory from the native handle. */
#define TSRI_CUBLAS_HAS_RUNTIME 0
#include <tessera/cublas_compat.h>

#include <stdio.h>

int main(void) {
    const cuComplex x[] = {{1, 2}, {9, 9}, {3, 4}}, i = {0, 1};
    cuComplex y[2] = {{0, 0}, {0, 0}};
    cublasHandle_t handle = NULL;
    void *gpu_x = NULL;
    if (cublasCreate(&handle)) return 1;
    const int failed =
        tsr_malloc(TSR_CUBLAS_NATIVE(handle), &gpu_x, sizeof y) ||
        cublasSetVector(2, sizeof *x, x, 2, gpu_x, 1) || cublasCscal(handle, 2, &i, gpu_x, 1) ||
        cublasGetVector(2, sizeof *y, gpu_x, 1, y, 1) || tsr_free(TSR_CUBLAS_NATIVE(handle), gpu_x);
    printf("y = (%g, %g) (%g, %g)\n", y[0].x, y[0].y, y[1].x, y[1].y);
    return cublasDestroy(handle) || failed || y[0].x != -2 || y[0].y != 1 || y[1].x != -4 ||
           y[1].y != 3;
}
