/* The part of NVIDIA's driver interface that the command uses, declared without its headers. */
#pragma once

#include <stddef.h>

enum { ATTRIBUTE_L2_BYTES = 38, EVENT_WITH_TIMING = 0 };

/* Each is named as its symbol, and returns 0 or the number of an error. */
struct driver {
    int (*cuGetErrorString)(int error, const char **text);
    int (*cuDeviceGet)(int *device, int number);
    int (*cuDeviceGetName)(char *name, int bytes, int device);
    int (*cuDeviceGetAttribute)(int *value, int attribute, int device);
    int (*cuDeviceTotalMem_v2)(size_t *bytes, int device);
    int (*cuDevicePrimaryCtxRetain)(void **context, int device);
    int (*cuCtxPushCurrent_v2)(void *context);
    int (*cuMemcpyDtoDAsync_v2)(void *to, const void *from, size_t bytes, void *stream);
    int (*cuEventCreate)(void **event, unsigned flags);
    int (*cuEventRecord)(void *event, void *stream);
    int (*cuEventSynchronize)(void *event);
    int (*cuEventElapsedTime)(float *milliseconds, void *start, void *end);
};
