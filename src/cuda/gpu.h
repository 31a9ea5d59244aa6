/* What a CUDA handle holds. visit.h shows how a call uses it. */
#pragma once

#include "cuda/driver.h"
#include "cuda/images.h"
#include "runtime/handle.h"
#include "runtime/status.h"

typedef struct {
    const char *name;
    kernel_set set;
    const char *const *kernels; /* their names, which a null ends */
} cuda_module;
extern const cuda_module tsri_cuda_modules[CUDA_MODULES];

typedef struct {
    const char *name;
    cu_function function;
} loaded_kernel;

enum { MOST_KERNELS = 128 }; /* in a set */

/* The latest call that used the workspace. */
typedef struct {
    cu_event end;
    uint64_t capture; /* that it was in, as a visit numbers them, or 0 */
    bool happened;
    bool stream_changed; /* tsr_set_stream has been called since */
} workspace_use;

/* Uses outside and inside a graph capture are noted apart. A captured call has not run, so it must
 * not hide an earlier one that is still running. */
enum { OUTSIDE_CAPTURE, INSIDE_CAPTURE, KINDS_OF_USE };

/* Each of the handle's own workspaces is at least twice the one before, so there cannot be more of
 * them than a size has bits. */
enum { MOST_OWN_WORKSPACES = 64 };

typedef struct {
    void *given; /* by the caller, or null */
    size_t given_bytes;

    /* The handle's own is the last of these. The earlier ones are kept, because freeing waits for
     * the device, and because a graph may still point into them. */
    void *own[MOST_OWN_WORKSPACES];
    int owned;
    size_t own_bytes;

    workspace_use last_use[KINDS_OF_USE];

    /* In a query, calls only raise most_needed to the bytes that they would use. */
    bool querying;
    size_t most_needed;
} workspace_state;

typedef struct gpu {
    cuda_driver driver;
    int driver_version;
    int device;
    int multiprocessors;
    int most_blocks;       /* in a grid */
    int most_shared_bytes; /* of a block: 227 KiB on an H100, but only 99 on some GPUs */
    /* Its compute capability is 9.0, so it runs the code for sm_90a. No other GPU does. */
    bool is_hopper;
    /* Doubles take at most twice as long as floats. On some GPUs they take 32 or 64 times as long.
     */
    bool has_fast_doubles;
    /* A kernel may be set up while the one before it ends; see instructions/launches.cuh. */
    bool overlaps_launches;
    cu_context context;
    cu_module modules[CUDA_MODULES];
    loaded_kernel kernels[KERNEL_SETS][MOST_KERNELS]; /* a null name ends each set */
    cu_stream stream;
    workspace_state workspace;
} gpu;

extern const backend tsri_cuda_backend;
extern const struct tile_operations tsri_cuda_tiles;

/* Null for a handle of any other back end. */
static inline gpu *gpu_of(tsr_handle h) {
    return h && h->backend == &tsri_cuda_backend ? h->state : NULL;
}

/* For calls that only a CUDA handle takes. */
static inline tsr_status require_gpu(tsr_handle h, const char *routine) {
    if (gpu_of(h)) return TSR_SUCCESS;
    return tsri_fail(TSR_INVALID_ARGUMENT, routine, "h is for the %s, must be a CUDA handle",
                     backend_of(h)->name);
}

/* The back end's operations on memory. */
tsr_status tsri_cuda_allocate(tsr_handle h, const char *routine, void **memory, size_t bytes);
tsr_status tsri_cuda_deallocate(tsr_handle h, const char *routine, void *memory);
tsr_status tsri_cuda_upload(tsr_handle h, const char *routine, void *to, const void *from,
                            size_t bytes);
tsr_status tsri_cuda_download(tsr_handle h, const char *routine, void *to, const void *from,
                              size_t bytes);
tsr_status tsri_cuda_synchronize(tsr_handle h, const char *routine);
