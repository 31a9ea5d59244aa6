/* The calls of NVIDIA's driver that the stand-in has. They are declared apart from the library's
 * own header, so that a wrong number there is not repeated here. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_INVALID_DEVICE = 101,
    CUDA_ERROR_INVALID_IMAGE = 200,
    CUDA_ERROR_INVALID_CONTEXT = 201,
    CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_ERROR_INVALID_HANDLE = 400,
    CUDA_ERROR_NOT_FOUND = 500,
    CUDA_ERROR_NOT_READY = 600,
    CUDA_ERROR_ILLEGAL_ADDRESS = 700,
    CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701,
    CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED = 900,
    CUDA_ERROR_STREAM_CAPTURE_INVALIDATED = 901,
    CUDA_ERROR_STREAM_CAPTURE_UNJOINED = 904,
    CUDA_ERROR_STREAM_CAPTURE_ISOLATION = 905,
    CUDA_ERROR_CAPTURED_EVENT = 907,
    CUDA_ERROR_UNKNOWN = 999
} CUresult;

typedef struct context *CUcontext;
typedef struct module *CUmodule;
typedef struct function *CUfunction;
typedef struct stream *CUstream;
typedef struct event *CUevent;

CUresult cuDriverGetVersion(int *version);
CUresult cuGetErrorString(CUresult result, const char **text);
CUresult cuInit(unsigned flags);
CUresult cuDeviceGetCount(int *count);
CUresult cuDeviceGet(int *device, int ordinal);
CUresult cuDeviceGetName(char *name, int bytes, int device);
CUresult cuDeviceTotalMem_v2(size_t *bytes, int device);
CUresult cuDeviceGetAttribute(int *value, int attribute, int device);

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, int device);
CUresult cuDevicePrimaryCtxRelease_v2(int device);
CUresult cuCtxPushCurrent_v2(CUcontext context);
CUresult cuCtxPopCurrent_v2(CUcontext *context);
CUresult cuCtxSynchronize(void);

/* An image is the path of a shared object that was compiled with cuda_in_c.h. */
CUresult cuModuleLoadData(CUmodule *module, const void *image);
CUresult cuModuleUnload(CUmodule module);
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name);
CUresult cuFuncGetAttribute(int *value, int attribute, CUfunction function);
CUresult cuFuncSetAttribute(CUfunction function, int attribute, int value);

typedef struct {
    int id;
    char padding[4];
    char value[64];
} CUlaunchAttribute;

typedef struct {
    unsigned gridDimX, gridDimY, gridDimZ;
    unsigned blockDimX, blockDimY, blockDimZ;
    unsigned sharedMemBytes;
    CUstream hStream;
    CUlaunchAttribute *attrs;
    unsigned numAttrs;
} CUlaunchConfig;

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters,
                          void **extra);

CUresult cuTensorMapEncodeTiled(void *map, int type, uint32_t rank, void *data,
                                const uint64_t *sizes, const uint64_t *steps, const uint32_t *box,
                                const uint32_t *spacings, int interleave, int swizzle,
                                int promotion, int fill);

CUresult cuMemAlloc_v2(void **memory, size_t bytes);
CUresult cuMemFree_v2(void *memory);
CUresult cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, CUstream stream);
CUresult cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, CUstream stream);
CUresult cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, CUstream stream);

CUresult cuLaunchHostFunc(CUstream stream, void (*function)(void *data), void *data);
CUresult cuStreamSynchronize(CUstream stream);
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags);
CUresult cuStreamGetCaptureInfo_v2(CUstream stream, int *status, uint64_t *id, void *graph,
                                   void *dependencies, size_t *dependency_count);
CUresult cuEventCreate(CUevent *event, unsigned flags);
CUresult cuEventRecord(CUevent event, CUstream stream);
CUresult cuEventSynchronize(CUevent event);
/* Time passes by fixed rules, so that a test knows every figure of the benchmark's report. A copy
 * on the device takes a nanosecond for each byte. The kernels between the two events, if there are
 * any, take a millisecond together, however a call is cut into them. stand_in_spend adds to that.
 * The end is not ready until cuEventSynchronize has waited for it. */
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);
CUresult cuEventDestroy_v2(CUevent event);
