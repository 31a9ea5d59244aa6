/* The parts of tessera/cublas_compat.h that rest on the CUDA runtime, on the first GPU: copies with
 * a pitch, and an index that stays on the device. All of it must be queued on the given stream. */
#include "gate.h"
#include "open_gpu.h"
#include "verdicts.h"

#include <tessera/cublas_compat.h>

enum { ROWS = 2, COLUMNS = 2, HOST_LD = 3, ELEMENTS = ROWS * COLUMNS };

/* One lies in pinned host memory and one on the device, where the matrix is dense. */
struct operands {
    float alpha, matrix[HOST_LD * COLUMNS];
    int index;
};

/* Scales the matrix, and finds its largest element. Returns whether every call succeeded. */
static bool queue_calls(cublasHandle_t handle, cudaStream_t stream, struct operands *host,
                        struct operands *device) {
    const int size = sizeof(float);
    return !cublasSetStream(handle, stream) &&
           !cublasSetVectorAsync(1, size, &host->alpha, 1, &device->alpha, 1, stream) &&
           !cublasSetMatrixAsync(ROWS, COLUMNS, size, host->matrix, HOST_LD, device->matrix, ROWS,
                                 stream) &&
           !cublasSscal(handle, ELEMENTS, &device->alpha, device->matrix, 1) &&
           !cublasIsamax(handle, ELEMENTS, device->matrix, 1, &device->index) &&
           !cublasGetMatrixAsync(ROWS, COLUMNS, size, device->matrix, ROWS, host->matrix, HOST_LD,
                                 stream) &&
           !cublasGetVectorAsync(1, sizeof(int), &device->index, 1, &host->index, 1, stream);
}

static const char *judge(bool succeeded, const struct operands *got,
                         const struct operands *wanted) {
    if (!succeeded) return "a call failed";
    for (int i = 0; i < HOST_LD * COLUMNS; i++)
        if (got->matrix[i] != wanted->matrix[i]) return "the matrix is wrong";
    return got->index == wanted->index ? NULL : "the index is wrong";
}

int main(void) {
    MUST_TESSERA(tsr_destroy(open_gpu(0))); /* which says why, if there is no GPU */
    cublasHandle_t handle = NULL;
    if (cublasCreate(&handle) || cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE)) {
        record("cublasCreate", tsr_last_error());
        return conclude();
    }
    cudaStream_t stream = new_stream();
    struct operands *host = NULL, *device = NULL;
    MUST_CUDA(cudaMallocHost((void **)&host, sizeof *host));
    MUST_CUDA(cudaMalloc((void **)&device, sizeof *device));

    /* The first calls may load the runtime's own kernels, which can wait for the whole device. */
    *host = (struct operands){2, {1, 2, 77, -4, 3, 77}, 0};
    bool succeeded = queue_calls(handle, stream, host, device);
    MUST_CUDA(cudaStreamSynchronize(stream));
    record("calls on a stream",
           judge(succeeded, host, &(struct operands){2, {2, 4, 77, -8, 6, 77}, 3}));

    *host = (struct operands){-3, {1, 5, 77, 2, 3, 77}, 0};
    close_gate(stream);
    succeeded = queue_calls(handle, stream, host, device);
    record("calls behind a gate",
           open_gate(stream)
               ? judge(succeeded, host, &(struct operands){-3, {-3, -15, 77, -6, -9, 77}, 2})
               : "one of them waited for the stream");

    MUST_CUDA(cudaStreamDestroy(stream));
    MUST_CUDA(cudaFree(device));
    MUST_CUDA(cudaFreeHost(host));
    record("cublasDestroy after the stream is gone",
           cublasDestroy(handle) ? tsr_last_error() : NULL);
    return conclude();
}
