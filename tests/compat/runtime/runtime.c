#include "cuda_runtime_api.h"

#include "../../cuda/driver/libcuda.h"

struct CUstream_st *const cudaStreamLegacy = (cudaStream_t)1;

static int current;

static void enter(void) {
    CUcontext context = NULL;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, current);
    cuCtxPushCurrent_v2(context);
}

static cudaError_t leave(CUresult result) {
    cuCtxPopCurrent_v2(NULL);
    cuDevicePrimaryCtxRelease_v2(current);
    return (cudaError_t)result;
}

cudaError_t cudaSetDevice(int device) {
    current = device;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = current;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    enter();
    return leave(cuMemAlloc_v2(memory, bytes));
}

cudaError_t cudaFree(void *memory) {
    enter();
    return leave(cuMemFree_v2(memory));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t bytes, size_t count, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    CUresult result = bytes > to_pitch || bytes > from_pitch ? CUDA_ERROR_INVALID_VALUE : 0;
    enter();
    for (size_t i = 0; i < count && !result; i++)
        result = (kind == cudaMemcpyHostToDevice ? cuMemcpyHtoDAsync_v2 : cuMemcpyDtoHAsync_v2)(
            (char *)to + i * to_pitch, (const char *)from + i * from_pitch, bytes, (void *)stream);
    return leave(result);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    enter();
    return leave(cuStreamSynchronize((void *)stream));
}
