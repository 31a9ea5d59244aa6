/* The calls that the checks of streams and graphs make: every native routine of the BLAS on small
 * operands, and some on operands so large that they take several launches or the workspace.
 *
 * A call's bits repeat from run to run. So it is right on a stream or in a graph if it leaves the
 * bytes that it leaves on the default stream, where the conformance programs judge it. */
#pragma once

#include "compat/operands.h"

#include <stdbool.h>

struct work {
    const struct routine *routine;
    struct operands operands;
    /* Every operand lies in `memory`, on the device. The copies of it are in pinned host memory. */
    size_t bytes;
    void *memory, *before, *wanted, *got;
};

/* Returns what is wrong, or null. It finds the handle on the default stream, with a workspace of
 * its own that is large enough, and leaves it so. */
typedef const char *work_judge(const struct work *work);

/* Records a verdict for each call whose name starts with `prefix`. */
void judge_each_work(tsr_handle handle, const char *prefix, work_judge *judge);

/* A large call that needs the workspace, and takes its scalars from the host. */
struct work new_workspace_work(tsr_handle handle);
void free_work(const struct work *work);

tsr_status call_on_stream(const struct work *work, cudaStream_t stream);
/* These queue a copy from `before` to the device, and one from the device to `got`. */
void queue_upload(const struct work *work, cudaStream_t stream);
void queue_download(const struct work *work, cudaStream_t stream);
/* Waits for the stream, and tells whether the device's memory then has these bytes. */
bool device_holds(const struct work *work, const void *bytes, cudaStream_t stream);
