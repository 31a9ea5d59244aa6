/* cuBLAS's handle and its settings, and how a routine is put in terms of a native one.
 * Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_HANDLE_H
#define TESSERA_CUBLAS_HANDLE_H

#include "status.h"

#include <stdlib.h>

enum { TSRI_CUBLAS_INDICES = 4096 };

struct cublasContext {
    tsr_handle native;
    void *workspace; /* the program's, or null */
    size_t workspace_bytes;
    int sets_workspace_aside;
    /* On the device, for 64-bit indices on their way to an int. Calls take them in turn, because
     * those on different streams may run at once. */
    void *indices;
    unsigned next_index;
    cublasMath_t math_mode;
    cublasAtomicsMode_t atomics_mode;
};

/* The native handle inside, for the calls that cuBLAS lacks. cublasDestroy frees it. */
#define TSR_CUBLAS_NATIVE(handle) ((tsr_handle)(handle)->native)

/* ---- Routines ---- */

/* cuBLAS makes do with any workspace. So a call that finds the program's too small, and has
 * therefore written nothing, is made once more in the handle's own. */
static inline int tsri_cublas_repeats(cublasHandle_t handle, tsr_status status) {
    const int was_aside = handle->sets_workspace_aside;
    if (!was_aside && (status != TSR_WORKSPACE_TOO_SMALL || !handle->workspace)) return 0;
    handle->sets_workspace_aside = !was_aside;
    tsr_set_workspace(handle->native, was_aside ? handle->workspace : NULL,
                      handle->workspace_bytes);
    return !was_aside;
}

/* Defines a function of `handle` and the parameters, which come in brackets. The call gives a
 * tsr_status, and knows the native handle as h. */
#define TSRI_CUBLAS(name, parameters, call)                                                        \
    static inline cublasStatus_t name(cublasHandle_t handle, TSRI_CUBLAS_LIST parameters) {        \
        if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;                                         \
        __attribute__((unused)) tsr_handle h = handle->native;                                     \
        tsr_status status = TSR_SUCCESS;                                                           \
        do status = (call);                                                                        \
        while (tsri_cublas_repeats(handle, status));                                               \
        return tsri_cublas_status(status);                                                         \
    }
#define TSRI_CUBLAS_LIST(...) __VA_ARGS__

/* The same with and without _v2 in its name, which ends in w. */
#define TSRI_CUBLAS_V2(name, w, parameters, call)                                                  \
    TSRI_CUBLAS(name##_v2##w, parameters, call) TSRI_CUBLAS(name##w, parameters, call)

/* Each gives routines(B, t, T, N, R, I, w), where B and t start cuBLAS's name and the native one,
 * T and N are their types of element, R is its real type, I is the type of a size, and w ends the
 * name. */
// clang-format off
#define TSRI_CUBLAS_WIDTHS(routines, ...)                                                          \
    routines(__VA_ARGS__, int, ) routines(__VA_ARGS__, int64_t, _64)
#define TSRI_CUBLAS_REAL(routines)                                                                 \
    TSRI_CUBLAS_WIDTHS(routines, cublasS, tsr_s, float, float, float)                              \
    TSRI_CUBLAS_WIDTHS(routines, cublasD, tsr_d, double, double, double)
#define TSRI_CUBLAS_COMPLEX(routines)                                                              \
    TSRI_CUBLAS_WIDTHS(routines, cublasC, tsr_c, cuComplex, tsr_cfloat, float)                     \
    TSRI_CUBLAS_WIDTHS(routines, cublasZ, tsr_z, cuDoubleComplex, tsr_cdouble, double)
#define TSRI_CUBLAS_ALL(routines) TSRI_CUBLAS_REAL(routines) TSRI_CUBLAS_COMPLEX(routines)
// clang-format on

/* ---- Making and freeing ---- */

static inline cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    tsr_set_stream(handle->native, NULL); /* the program's may be gone */
    const tsr_status freed = tsr_free(handle->native, handle->indices);
    const tsr_status destroyed = tsr_destroy(handle->native);
    free(handle);
    return tsri_cublas_status(freed ? freed : destroyed);
}
#define cublasDestroy cublasDestroy_v2

/* For the runtime's current device. */
static inline cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
    if (!handle) return CUBLAS_STATUS_INVALID_VALUE;
    int device = 0;
#if TSRI_CUBLAS_HAS_RUNTIME
    if (cudaGetDevice(&device) != cudaSuccess) device = 0; /* so that tsr_last_error() says why */
#endif
    cublasHandle_t made = (cublasHandle_t)calloc(1, sizeof(struct cublasContext));
    if (!made) return CUBLAS_STATUS_ALLOC_FAILED;
    tsr_status status = tsr_create_cuda(&made->native, device);
    if (!status)
        status = tsr_malloc(made->native, &made->indices, TSRI_CUBLAS_INDICES * sizeof(int64_t));
    if (status) {
        tsr_destroy(made->native);
        free(made);
        made = NULL;
    }
    *handle = made;
    return tsri_cublas_status(status);
}
#define cublasCreate cublasCreate_v2

/* ---- Settings ---- */

static inline tsr_status tsri_cublas_set_workspace(cublasHandle_t handle, void *workspace,
                                                   size_t bytes) {
    if ((uintptr_t)workspace % 256) return TSR_INVALID_ARGUMENT;
    handle->workspace = workspace;
    handle->workspace_bytes = bytes;
    return tsr_set_workspace(handle->native, workspace, bytes);
}

#define TSRI_CUBLAS_STORE(is_valid, to, value)                                                     \
    ((is_valid) ? ((to) = (value), TSR_SUCCESS) : TSR_INVALID_ARGUMENT)

// clang-format off
TSRI_CUBLAS_V2(cublasSetWorkspace, , (void *workspace, size_t bytes),
    tsri_cublas_set_workspace(handle, workspace, bytes))
/* As in cuBLAS, this also returns to the handle's own workspace. */
TSRI_CUBLAS_V2(cublasSetStream, , (cudaStream_t stream),
    (tsri_cublas_set_workspace(handle, NULL, 0), tsr_set_stream(h, stream)))
TSRI_CUBLAS_V2(cublasGetStream, , (cudaStream_t *stream),
    TSRI_CUBLAS_STORE(stream, *stream, (cudaStream_t)tsr_get_stream(h)))
TSRI_CUBLAS_V2(cublasSetPointerMode, , (cublasPointerMode_t mode),
    tsr_set_pointer_mode(h, (tsr_pointer_mode)mode))
TSRI_CUBLAS_V2(cublasGetPointerMode, , (cublasPointerMode_t *mode),
    TSRI_CUBLAS_STORE(mode, *mode, (cublasPointerMode_t)tsr_get_pointer_mode(h)))
TSRI_CUBLAS(cublasSetMathMode, (cublasMath_t mode),
    TSRI_CUBLAS_STORE((unsigned)mode < 32, handle->math_mode, mode))
TSRI_CUBLAS(cublasGetMathMode, (cublasMath_t *mode),
    TSRI_CUBLAS_STORE(mode, *mode, handle->math_mode))
TSRI_CUBLAS(cublasSetAtomicsMode, (cublasAtomicsMode_t mode),
    TSRI_CUBLAS_STORE((unsigned)mode < 2, handle->atomics_mode, mode))
TSRI_CUBLAS(cublasGetAtomicsMode, (cublasAtomicsMode_t *mode),
    TSRI_CUBLAS_STORE(mode, *mode, handle->atomics_mode))
// clang-format on

/* The handle may be null. */
static inline cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version) {
    (void)handle;
    return tsri_cublas_status(TSRI_CUBLAS_STORE(version, *version, CUBLAS_VERSION));
}
#define cublasGetVersion cublasGetVersion_v2

#endif
