/* The part of NVIDIA's driver interface that Tessera uses, found at run time in libcuda.so.1. */
#pragma once

#include "runtime/exported.h"

typedef int cu_result;
typedef struct CUctx_st *cu_context;
typedef struct CUmod_st *cu_module;
typedef struct CUfunc_st *cu_function;
typedef struct CUstream_st *cu_stream;
typedef struct CUevent_st *cu_event;

/* The values are those of NVIDIA's cuda.h. */
enum {
    /* Results */
    CU_SUCCESS = 0,
    CU_OUT_OF_MEMORY = 2,
    CU_STUB_LIBRARY = 34,
    CU_NEEDS_NEWER_DRIVER = 36,
    CU_NO_DEVICE = 100,
    CU_UNSUPPORTED_PTX_VERSION = 222,

    /* Attributes of a device */
    CU_MAX_GRID_DIM_X = 5,
    CU_MULTIPROCESSOR_COUNT = 16,
    CU_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_COMPUTE_CAPABILITY_MINOR = 76,
    CU_SLOWNESS_OF_DOUBLES = 87,
    CU_MAX_SHARED_BYTES = 97,

    /* Attributes of a kernel, and of a launch */
    CU_DECLARED_SHARED_BYTES = 1,
    CU_MAX_DYNAMIC_SHARED_BYTES = 8,
    CU_LAUNCH_MAY_OVERLAP = 6,

    /* Properties of a tensor map */
    CU_MAP_OF_BYTES = 0,
    CU_MAP_NOT_INTERLEAVED = 0,
    CU_MAP_SWIZZLES_32_BYTES = 1,
    CU_MAP_SWIZZLES_128_BYTES = 3,
    CU_MAP_FETCHES_128_BYTES = 2,
    CU_MAP_PADS_WITH_ZEROS = 0,

    CU_EVENT_WITHOUT_TIMING = 2,
    CU_PER_THREAD_STREAM = 2, /* this one handle stands for a different stream in each thread */
    CU_CAPTURE_IS_ACTIVE = 1,
};

typedef struct {
    int id;
    int value[16] __attribute__((aligned(8)));
} cu_launch_attribute;

typedef struct {
    unsigned grid[3], block[3];
    unsigned shared_bytes;
    cu_stream stream;
    cu_launch_attribute *attributes;
    unsigned attribute_count;
} cu_launch;

/* X(symbol, parameters). Device addresses are passed as pointers, which they are in size. */
/* clang-format off */
#define DRIVER_CALLS(X)                                                                            \
    X(cuDriverGetVersion, int *version)                                                            \
    X(cuGetErrorString, cu_result result, const char **text)                                       \
    X(cuInit, unsigned flags)                                                                      \
    X(cuDeviceGetCount, int *count)                                                                \
    X(cuDeviceGet, int *device, int ordinal)                                                       \
    X(cuDeviceGetAttribute, int *value, int attribute, int device)                                 \
    X(cuDevicePrimaryCtxRetain, cu_context *context, int device)                                   \
    X(cuDevicePrimaryCtxRelease_v2, int device)                                                    \
    X(cuCtxPushCurrent_v2, cu_context context)                                                     \
    X(cuCtxPopCurrent_v2, cu_context *context)                                                     \
    X(cuCtxSynchronize, void)                                                                      \
    X(cuModuleLoadData, cu_module *module, const void *image)                                      \
    X(cuModuleUnload, cu_module module)                                                            \
    X(cuModuleGetFunction, cu_function *function, cu_module module, const char *name)              \
    X(cuFuncGetAttribute, int *value, int attribute, cu_function function)                         \
    X(cuFuncSetAttribute, cu_function function, int attribute, int value)                          \
    X(cuLaunchKernelEx, const cu_launch *launch, cu_function function, void **parameters,          \
      void **extra)                                                                                \
    X(cuTensorMapEncodeTiled, void *map, int type, uint32_t rank, void *data,                      \
      const uint64_t *sizes, const uint64_t *steps, const uint32_t *box, const uint32_t *spacings, \
      int interleave, int swizzle, int fetch, int padding)                                         \
    X(cuMemAlloc_v2, void **memory, size_t bytes)                                                  \
    X(cuMemFree_v2, void *memory)                                                                  \
    X(cuMemcpyHtoDAsync_v2, void *to, const void *from, size_t bytes, cu_stream stream)            \
    X(cuMemcpyDtoHAsync_v2, void *to, const void *from, size_t bytes, cu_stream stream)            \
    X(cuStreamSynchronize, cu_stream stream)                                                       \
    X(cuStreamWaitEvent, cu_stream stream, cu_event event, unsigned flags)                         \
    X(cuStreamGetCaptureInfo_v2, cu_stream stream, int *status, uint64_t *id, void *graph,         \
      void *dependencies, size_t *dependency_count)                                                \
    X(cuEventCreate, cu_event *event, unsigned flags)                                              \
    X(cuEventRecord, cu_event event, cu_stream stream)                                             \
    X(cuEventDestroy_v2, cu_event event)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the symbol is being declared */
#define POINTER_TO_CALL(symbol, ...) cu_result (*symbol)(__VA_ARGS__);
typedef struct {
    DRIVER_CALLS(POINTER_TO_CALL)
} cuda_driver;
