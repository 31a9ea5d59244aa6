/* What a CUDA handle holds, and how a call uses it. */
#pragma once

#include "cuda/blocks.h"
#include "cuda/driver.h"
#include "cuda/images.h"
#include "runtime/handle.h"
#include "runtime/status.h"

/* Those of each type's module, and those of the tiles'. A null ends each list. */
enum { MOST_KERNELS = 24 };
extern const char *const tsri_kernel_names[2][MOST_KERNELS];

/* The latest call that used a workspace. */
typedef struct {
    cu_event end;
    uint64_t capture; /* that it was in, or 0 */
    bool happened, stream_changed;
} workspace_use;

typedef struct {
    void *given; /* by the caller, or null */
    size_t given_bytes;
    /* Each of the handle's own is at least twice the one before. Those are kept, because freeing
     * waits for the device, and a graph may still point into them. */
    void *own[64];
    int owned;
    size_t own_bytes;
    /* Outside a capture and inside one: a captured call must not hide one that is still running. */
    workspace_use last_use[2];
    bool querying;
    size_t most_needed;
} workspace_state;

typedef struct gpu {
    cuda_driver driver;
    int device, multiprocessors, most_blocks;
    cu_context context;
    cu_module modules[CUDA_MODULES];
    cu_function kernels[CUDA_MODULES][MOST_KERNELS];
    cu_stream stream;
    workspace_state workspace;
} gpu;

extern const backend tsri_cuda_backend;
extern const struct tile_operations tsri_cuda_tiles;

/* Null for a handle of any other back end. */
static inline gpu *gpu_of(tsr_handle h) {
    return h && h->backend == &tsri_cuda_backend ? h->state : NULL;
}

/* The back end's operations on memory. */
tsr_status tsri_cuda_allocate(tsr_handle h, const char *routine, void **memory, size_t bytes);
tsr_status tsri_cuda_deallocate(tsr_handle h, const char *routine, void *memory);
tsr_status tsri_cuda_upload(tsr_handle h, const char *routine, void *to, const void *from,
                            size_t bytes);
tsr_status tsri_cuda_download(tsr_handle h, const char *routine, void *to, const void *from,
                              size_t bytes);
tsr_status tsri_cuda_synchronize(tsr_handle h, const char *routine);

/* The checks and driver calls of one public call. The first failure is kept, and whatever follows
 * does nothing. The handle's context is current from the first driver call until tsri_leave. */
typedef struct {
    tsr_handle handle;
    gpu *gpu;
    const char *routine;
    int module;
    size_t *most_needed; /* in a query, which only notes the workspace's size there */
    void *workspace;
    uint64_t capture;
    tsr_status status;
    bool in_context;
    bool has_written; /* the output, so that TSR_LAUNCH_FAILED would promise too much */
} visit;

visit tsri_visit(tsr_handle h, const char *routine, int module);
/* Returns the visit's status. */
tsr_status tsri_leave(visit *v);

/* Loads and starts the driver. It stays loaded, because it has threads of its own. */
void tsri_open_driver(visit *v);

/* These two return whether all is still well. A driver call's failure has the status `usual`,
 * unless it has one of its own, and its message says what was being done. */
bool tsri_enter(visit *v);
bool tsri_check(visit *v, cu_result result, tsr_status usual, const char *doing);

#define FAIL(v, why, ...)                                                                          \
    ((v)->status = (v)->status ? (v)->status : tsri_fail(why, (v)->routine, __VA_ARGS__))
/* Calls the driver whether or not the visit has failed, as tidying up must. */
#define ALWAYS(v, doing, function, ...)                                                            \
    tsri_check(v, (v)->gpu->driver.function(__VA_ARGS__), TSR_DEVICE_ERROR, doing)
#define TRY(v, ...) (tsri_enter(v) ? ALWAYS(v, __VA_ARGS__) : false)

/* One block for each item, as far as the grid allows. LAUNCH also tells the kernel their number. */
void tsri_launch(visit *v, const char *kernel, int64_t items, void *arguments);
#define LAUNCH(v, kernel, count, arguments)                                                        \
    tsri_launch(v, kernel, (arguments)->items = (count), arguments)

/* A kernel of matrix products. */
typedef struct {
    const char *kernel;
    int width;        /* of its tiles, the narrower way */
    int blocks;       /* that it takes to keep a multiprocessor busy */
    int fewest_terms; /* that are worth a split */
} tile_shape;

/* With too few tiles to fill the device, the terms are split into this many parts. */
static inline int64_t splits_for(const gpu *g, tile_shape shape, int64_t tiles, int64_t terms) {
    int64_t splits = (int64_t)shape.blocks * g->multiprocessors / tiles;
    if (splits > terms / shape.fewest_terms) splits = terms / shape.fewest_terms;
    return splits ? splits : 1;
}

/* Memory that is safe to use on the handle's stream; null if there is a failure or a query, or no
 * bytes. Asking again gives the same, so the largest size must come first. */
void *tsri_workspace(visit *v, size_t bytes);
/* The same for a result on the host, which a call leaves in the workspace and then fetches. That
 * waits for the stream, so a capture refuses it. */
void *tsri_workspace_for_host(visit *v, size_t bytes);
bool tsri_fetch(visit *v, void *to_host, size_t bytes);

/* Both stages of a reduction of so many pieces. `stage` lies in the kernel's arguments. */
void tsri_reduce(visit *v, const char *kernel, int64_t pieces, void *arguments,
                 reduction_stage *stage, size_t result_bytes);

/* For calls that only a CUDA handle takes. */
static inline tsr_status require_gpu(tsr_handle h, const char *routine) {
    return gpu_of(h) ? TSR_SUCCESS
                     : tsri_fail(TSR_INVALID_ARGUMENT, routine,
                                 "h is for the %s, must be a CUDA handle", backend_of(h)->name);
}
