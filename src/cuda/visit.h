/* A visit is one public call's dealings with the GPU: its checks, its workspace and its launches.
 *
 *     visit v = tsri_visit(h, routine, set);
 *     arguments.workspace = tsri_workspace(&v, bytes);
 *     LAUNCH(&v, "kernel", items, &arguments);
 *     return tsri_leave(&v);
 *
 * A visit keeps its first failure, and whatever follows that does nothing. So the steps need no
 * tests between them. In a workspace query they likewise do nothing but note the size. */
#pragma once

#include "cuda/gpu.h"
#include "cuda/tally_arguments.h"

typedef struct {
    tsr_handle handle;
    gpu *gpu;
    const char *routine;
    int set;             /* of the kernels that it launches */
    size_t *most_needed; /* where a query notes the workspace's size; otherwise null */
    void *workspace;     /* once it has asked for one */
    size_t workspace_bytes;
    /* Known from then on too: 1 more than the id of the stream's capture, or 0 if there is none. */
    uint64_t capture;
    tsr_status status;
    bool in_context; /* the handle's context is current, as it is from the first driver call on */
    /* The output may have changed, so that TSR_LAUNCH_FAILED would promise too much. */
    bool has_written;
} visit;

/* The set of a visit that launches nothing. */
enum { NO_KERNELS = -1 };

visit tsri_visit(tsr_handle h, const char *routine, int set);
/* Gives the thread its own context back, and returns the visit's status. */
tsr_status tsri_leave(visit *v);

/* ---- The driver ---- */

/* Loads and starts the driver. It stays loaded, because it has threads of its own. */
void tsri_open_driver(visit *v);

/* Makes the handle's context current, if it is not yet. Returns whether all is still well. */
bool tsri_enter(visit *v);

/* Takes a driver call's result, and returns whether all is still well. A failure gets the status
 * `usual`, unless it has one of its own, and the message "cannot DOING: ...". */
bool tsri_check(visit *v, cu_result result, tsr_status usual, const char *doing);

/* Fails the visit with a formatted message, unless it has failed already. */
#define FAIL(v, why, ...)                                                                          \
    do {                                                                                           \
        if (!(v)->status) (v)->status = tsri_fail(why, (v)->routine, __VA_ARGS__);                 \
    } while (0)

/* Both call one of the driver's functions, and tell whether all is still well. ALWAYS calls it even
 * if the visit has failed, as tidying up must. */
#define ALWAYS(v, doing, function, ...)                                                            \
    tsri_check(v, (v)->gpu->driver.function(__VA_ARGS__), TSR_DEVICE_ERROR, doing)
#define TRY(v, doing, function, ...)                                                               \
    (tsri_enter(v) ? ALWAYS(v, doing, function, __VA_ARGS__) : false)

/* ---- The workspace ---- */

/* Returns memory that is safe to use on the handle's stream. It is null after a failure, in a query
 * and for no bytes. Asking again gives the same memory, so the largest size must come first. */
void *tsri_workspace(visit *v, size_t bytes);

/* The same, for a call that leaves a result at the start of the workspace and then fetches it to
 * the host. Fetching waits for the stream, so this is refused during a capture. */
void *tsri_workspace_for_host(visit *v, size_t bytes);
/* Returns whether it has fetched the result. */
bool tsri_fetch(visit *v, void *to_host, size_t bytes);

/* The note of the latest use that this visit may have to wait for. */
static inline workspace_use *last_use_for(const visit *v) {
    return &v->gpu->workspace.last_use[v->capture ? INSIDE_CAPTURE : OUTSIDE_CAPTURE];
}

/* ---- Launches ---- */

/* A kernel, and the blocks that one launch of it has. */
typedef struct {
    const char *name;
    int threads;      /* as many as the kernel was declared with */
    int shared_bytes; /* beyond what it declares itself, from dynamic_shared_memory() */
    /* Unless this is 0, the grid has at most so many blocks for each multiprocessor. */
    int resident_blocks;
} launch_shape;

/* Launches one block for each item, as far as the grid allows. The driver copies the arguments. */
void tsri_launch_shaped(visit *v, launch_shape shape, int64_t items, void *arguments);

/* Of a kernel that has THREADS threads, and declares all its shared memory. */
static inline launch_shape plain_shape(const char *kernel) {
    return (launch_shape){.name = kernel, .threads = THREADS};
}

static inline void tsri_launch(visit *v, const char *kernel, int64_t items, void *arguments) {
    tsri_launch_shaped(v, plain_shape(kernel), items, arguments);
}

/* The same two, for arguments that tell the kernel the number of its items. */
#define LAUNCH_SHAPED(v, shape, count, arguments)                                                  \
    do {                                                                                           \
        (arguments)->items = (count);                                                              \
        tsri_launch_shaped(v, shape, (arguments)->items, arguments);                               \
    } while (0)
#define LAUNCH(v, kernel, count, arguments) LAUNCH_SHAPED(v, plain_shape(kernel), count, arguments)

/* Launches both stages of a reduction of so many pieces. `stage` lies in the kernel's arguments,
 * and comes with the caller's pointer to the result. */
void tsri_reduce(visit *v, const char *kernel, int64_t pieces, void *arguments,
                 reduction_stage *stage, size_t result_bytes);
