/* cuBLAS's copies to and from the device. Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_COPIES_H
#define TESSERA_CUBLAS_COPIES_H

#include "status.h"

/* `count` runs of `bytes` each, whose starts are a pitch apart. */
typedef struct {
    void *to;
    const void *from;
    size_t bytes, count, to_pitch, from_pitch;
} tsri_cublas_runs;

/* These return whether all went well. */
#if TSRI_CUBLAS_HAS_RUNTIME
static inline int tsri_cublas_copy_runs(tsri_cublas_runs r, int uploads, cudaStream_t stream,
                                        int waits) {
    const enum cudaMemcpyKind kind = uploads ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (!stream) stream = cudaStreamLegacy; /* as for a handle, however the program is compiled */
    const cudaError_t error = r.count == 1
                                  ? cudaMemcpyAsync(r.to, r.from, r.bytes, kind, stream)
                                  : cudaMemcpy2DAsync(r.to, r.to_pitch, r.from, r.from_pitch,
                                                      r.bytes, r.count, kind, stream);
    return error == cudaSuccess && (!waits || cudaStreamSynchronize(stream) == cudaSuccess);
}
#else
/* These calls have no handle, so each makes one. That is slow, and always waits. */
static inline int tsri_cublas_copy_runs(tsri_cublas_runs r, int uploads, cudaStream_t stream,
                                        int waits) {
    (void)waits;
    tsr_handle h = NULL;
    tsr_status status = tsr_create_cuda(&h, 0);
    if (!status) status = tsr_set_stream(h, stream);
    for (size_t i = 0; i < r.count && !status; i++)
        status = (uploads ? tsr_upload : tsr_download)(
            h, (char *)r.to + i * r.to_pitch, (const char *)r.from + i * r.from_pitch, r.bytes);
    return tsr_destroy(h) == TSR_SUCCESS && status == TSR_SUCCESS;
}
#endif

/* A vector is a matrix of one row, with its increment as the leading dimension. */
static inline cublasStatus_t tsri_cublas_copy(int64_t rows, int64_t cols, int64_t size,
                                              const void *from, int64_t from_ld, void *to,
                                              int64_t to_ld, int uploads, cudaStream_t stream,
                                              int waits) {
    if (rows < 0 || cols < 0 || size <= 0 || from_ld <= 0 || to_ld <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (rows == 0 || cols == 0) return CUBLAS_STATUS_SUCCESS;
    if (cols == 1) from_ld = to_ld = rows;
    if (!from || !to || from_ld < rows || to_ld < rows ||
        (from_ld > to_ld ? from_ld : to_ld) > INT64_MAX / size / cols)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (from_ld == rows && to_ld == rows) rows *= cols, cols = 1;
    const tsri_cublas_runs runs = {to,
                                   from,
                                   (size_t)(rows * size),
                                   (size_t)cols,
                                   (size_t)(to_ld * size),
                                   (size_t)(from_ld * size)};
    return tsri_cublas_copy_runs(runs, uploads, stream, waits) ? CUBLAS_STATUS_SUCCESS
                                                               : CUBLAS_STATUS_MAPPING_ERROR;
}

// clang-format off
#define TSRI_CUBLAS_COPIES(B, uploads, I, w)                                                       \
    static inline cublasStatus_t B##Vector##w(I n, I size, const void *x, I incx, void *y,         \
                                              I incy) {                                            \
        return tsri_cublas_copy(1, n, size, x, incx, y, incy, uploads, NULL, 1);                   \
    }                                                                                              \
    static inline cublasStatus_t B##VectorAsync##w(I n, I size, const void *x, I incx, void *y,    \
                                                   I incy, cudaStream_t stream) {                  \
        return tsri_cublas_copy(1, n, size, x, incx, y, incy, uploads, stream, 0);                 \
    }                                                                                              \
    static inline cublasStatus_t B##Matrix##w(I rows, I cols, I size, const void *a, I lda,        \
                                              void *b, I ldb) {                                    \
        return tsri_cublas_copy(rows, cols, size, a, lda, b, ldb, uploads, NULL, 1);               \
    }                                                                                              \
    static inline cublasStatus_t B##MatrixAsync##w(I rows, I cols, I size, const void *a, I lda,   \
                                                   void *b, I ldb, cudaStream_t stream) {          \
        return tsri_cublas_copy(rows, cols, size, a, lda, b, ldb, uploads, stream, 0);             \
    }

TSRI_CUBLAS_COPIES(cublasSet, 1, int, )
TSRI_CUBLAS_COPIES(cublasSet, 1, int64_t, _64)
TSRI_CUBLAS_COPIES(cublasGet, 0, int, )
TSRI_CUBLAS_COPIES(cublasGet, 0, int64_t, _64)
// clang-format on

#endif
