/* The part of NVIDIA's driver interface that Tessera uses, found at run time in libcuda.so.1. */
#pragma once

#include "runtime/exported.h"

typedef int cu_result;
typedef struct CUctx_st *cu_context;
typedef struct CUmod_st *cu_module;
typedef struct CUfunc_st *cu_function;
typedef struct CUstream_st *cu_stream;
typedef struct CUevent_st *cu_event;

enum {
    CU_SUCCESS = 0,
    CU_OUT_OF_MEMORY = 2,
    CU_STUB_LIBRARY = 34,
    CU_NEEDS_NEWER_DRIVER = 36,
    CU_NO_DEVICE = 100,
    CU_UNSUPPORTED_PTX_VERSION = 222,

    CU_MAX_GRID_DIM_X = 5,
    CU_MULTIPROCESSOR_COUNT = 16,
    CU_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_COMPUTE_CAPABILITY_MINOR = 76,

    CU_EVENT_WITHOUT_TIMING = 2,
    CU_PER_THREAD_STREAM = 2,
};

/* Each is named as its symbol. Device addresses are passed as pointers, which they are in size. */
typedef struct {
    cu_result (*cuDriverGetVersion)(int *version);
    cu_result (*cuGetErrorString)(cu_result result, const char **text);
    cu_result (*cuInit)(unsigned flags);
    cu_result (*cuDeviceGetCount)(int *count);
    cu_result (*cuDeviceGet)(int *device, int ordinal);
    cu_result (*cuDeviceGetAttribute)(int *value, int attribute, int device);
    cu_result (*cuDevicePrimaryCtxRetain)(cu_context *context, int device);
    cu_result (*cuDevicePrimaryCtxRelease_v2)(int device);
    cu_result (*cuCtxPushCurrent_v2)(cu_context context);
    cu_result (*cuCtxPopCurrent_v2)(cu_context *context);
    cu_result (*cuCtxSynchronize)(void);
    cu_result (*cuModuleLoadData)(cu_module *module, const void *image);
    cu_result (*cuModuleUnload)(cu_module module);
    cu_result (*cuModuleGetFunction)(cu_function *function, cu_module module, const char *name);
    cu_result (*cuLaunchKernel)(cu_function function, unsigned grid_x, unsigned grid_y,
                                unsigned grid_z, unsigned block_x, unsigned block_y,
                                unsigned block_z, unsigned shared_bytes, cu_stream stream,
                                void **parameters, void **extra);
    cu_result (*cuMemAlloc_v2)(void **memory, size_t bytes);
    cu_result (*cuMemFree_v2)(void *memory);
    cu_result (*cuMemcpyHtoDAsync_v2)(void *to, const void *from, size_t bytes, cu_stream stream);
    cu_result (*cuMemcpyDtoHAsync_v2)(void *to, const void *from, size_t bytes, cu_stream stream);
    cu_result (*cuStreamSynchronize)(cu_stream stream);
    cu_result (*cuStreamWaitEvent)(cu_stream stream, cu_event event, unsigned flags);
    cu_result (*cuStreamGetCaptureInfo_v2)(cu_stream stream, int *status, uint64_t *id, void *graph,
                                           void *dependencies, size_t *dependency_count);
    cu_result (*cuEventCreate)(cu_event *event, unsigned flags);
    cu_result (*cuEventRecord)(cu_event event, cu_stream stream);
    cu_result (*cuEventDestroy_v2)(cu_event event);
} cuda_driver;

/* Loads and starts the driver. It stays loaded, because it has threads of its own. */
tsr_status tsri_open_driver(cuda_driver *driver, const char *routine);

/* Turns a driver call's result into a status, `usual` unless it has one of its own, and on a
 * failure keeps a message that says what was being done. */
tsr_status tsri_driver_status(const cuda_driver *driver, cu_result result, tsr_status usual,
                              const char *routine, const char *doing);
