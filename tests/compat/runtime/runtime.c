#include "cuda_runtime_api.h"

#include "../../cuda/driver/stand_in.h"

#include <stdlib.h>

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

const char *cudaGetErrorString(cudaError_t error) {
    const char *text = NULL;
    return cuGetErrorString((CUresult)error, &text) ? "unrecognized error code" : text;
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

/* To the stand-in, all of the host's memory is pinned. */
cudaError_t cudaMallocHost(void **memory, size_t bytes) {
    *memory = malloc(bytes);
    return *memory ? cudaSuccess : (cudaError_t)CUDA_ERROR_OUT_OF_MEMORY;
}

cudaError_t cudaFreeHost(void *memory) {
    free(memory);
    return cudaSuccess;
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

static cudaError_t valid_if(bool condition) {
    return condition ? cudaSuccess : (cudaError_t)CUDA_ERROR_INVALID_VALUE;
}

/* The stand-in has no stream that is ordered with the default one. */
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    *stream = (void *)stand_in_new_stream();
    return valid_if(flags == cudaStreamNonBlocking);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    stand_in_free_stream((void *)stream);
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    enter();
    return leave(cuStreamSynchronize((void *)stream));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, void (*function)(void *data), void *data) {
    enter();
    return leave(cuLaunchHostFunc((void *)stream, function, data));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    enter();
    return leave(cuEventCreate(event, flags));
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    enter();
    return leave(cuEventDestroy_v2(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    enter();
    return leave(cuEventRecord(event, (void *)stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    enter();
    return leave(cuStreamWaitEvent((void *)stream, event, flags));
}

static struct graph { cudaStream_t origin; } latest_graph;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    latest_graph.origin = stream;
    stand_in_begin_capture((void *)stream);
    return valid_if(mode == cudaStreamCaptureModeGlobal);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    const CUresult result = stand_in_end_capture();
    *graph = result ? NULL : &latest_graph;
    return result ? (cudaError_t)result : valid_if(stream == latest_graph.origin);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *ready, cudaGraph_t graph,
                                 unsigned long long flags) {
    *ready = graph;
    return valid_if(graph && flags == 0);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    if (ready) stand_in_launch_graph((void *)stream);
    return valid_if(ready);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return valid_if(ready); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return valid_if(graph); }
