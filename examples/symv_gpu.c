/* symv.c on the first NVIDIA GPU, without a CUDA header. Build it in the same way. */
#include <stdio.h>
#include <stdlib.h>
#include <tessera.h>

static void check(tsr_status status) {
    if (status == TSR_SUCCESS) return;
    fprintf(stderr, "%s\n", tsr_last_error());
    exit(1);
}

int main(void) {
    const double a[] = {2, 1, 4, /**/ 0, 3, 5, /**/ 0, 0, 6};
    const double x[] = {1, 2, 3}, alpha = 1, beta = 0;
    double y[3];

    tsr_handle gpu;
    void *gpu_a, *gpu_x, *gpu_y;
    check(tsr_create_cuda(&gpu, 0));
    check(tsr_malloc(gpu, &gpu_a, sizeof a));
    check(tsr_malloc(gpu, &gpu_x, sizeof x));
    check(tsr_malloc(gpu, &gpu_y, sizeof y));
    check(tsr_upload(gpu, gpu_a, a, sizeof a));
    check(tsr_upload(gpu, gpu_x, x, sizeof x));

    check(tsr_dsymv(gpu, TSR_LOWER, 3, &alpha, gpu_a, 3, gpu_x, 1, &beta, gpu_y, 1));
    check(tsr_download(gpu, y, gpu_y, sizeof y)); /* waits for the product */
    printf("y = %g %g %g\n", y[0], y[1], y[2]);

    check(tsr_free(gpu, gpu_a));
    check(tsr_free(gpu, gpu_x));
    check(tsr_free(gpu, gpu_y));
    check(tsr_destroy(gpu));
    return 0;
}
