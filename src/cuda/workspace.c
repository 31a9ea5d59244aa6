/* A handle's workspace: whose it is, how large it must be, and taking turns at it. */
#include "cuda/gpu.h"

enum { SMALLEST_OWN = 1 << 20, CAPTURING = 1 };

static void *own_workspace(visit *v, size_t bytes) {
    workspace_state *w = &v->gpu->workspace;
    if (bytes <= w->own_bytes) return w->own[w->owned - 1];
    if (v->capture) { /* allocating would spoil the capture */
        FAIL(v, TSR_WORKSPACE_TOO_SMALL,
             "the workspace is %zu bytes, must be at least %zu, and cannot grow while the stream "
             "is being captured",
             w->own_bytes, bytes);
        return NULL;
    }
    size_t grown = w->own_bytes ? 2 * w->own_bytes : SMALLEST_OWN;
    if (grown < bytes) grown = bytes;
    void *memory = NULL;
    if (!TRY(v, "allocate the workspace", cuMemAlloc_v2, &memory, grown)) return NULL;
    w->own[w->owned++] = memory;
    w->own_bytes = grown;
    return memory;
}

/* An event cannot cross the edge of a capture; whoever launches a graph orders it. */
static void wait_for_last_use(visit *v) {
    const gpu *g = v->gpu;
    int state = 0;
    TRY(v, "ask about the stream", cuStreamGetCaptureInfo_v2, g->stream, &state, &v->capture, NULL,
        NULL, NULL);
    v->capture = state == CAPTURING ? v->capture + 1 : 0;
    const workspace_use *last = &g->workspace.last_use[v->capture != 0];
    bool other_stream = last->stream_changed || (uintptr_t)g->stream == CU_PER_THREAD_STREAM;
    if (last->happened && other_stream && v->capture == last->capture)
        TRY(v, "wait for the workspace", cuStreamWaitEvent, g->stream, last->end, 0);
}

void *tsri_workspace(visit *v, size_t bytes) {
    const workspace_state *w = &v->gpu->workspace;
    if (v->most_needed && bytes > *v->most_needed && !v->status) *v->most_needed = bytes;
    if (v->most_needed || bytes == 0 || v->workspace) return v->workspace;
    if (w->given && bytes > w->given_bytes)
        FAIL(v, TSR_WORKSPACE_TOO_SMALL, "the workspace is %zu bytes, must be at least %zu",
             w->given_bytes, bytes);
    wait_for_last_use(v);
    if (!v->status) v->workspace = w->given ? w->given : own_workspace(v, bytes);
    return v->workspace;
}

void *tsri_workspace_for_host(visit *v, size_t bytes) {
    tsri_workspace(v, bytes);
    if (!v->capture) return v->workspace;
    v->status = tsri_fail(TSR_INVALID_ARGUMENT, v->routine,
                          "the pointer mode is TSR_POINTER_MODE_HOST, must be "
                          "TSR_POINTER_MODE_DEVICE while the stream is being captured: a result "
                          "on the host takes a wait");
    return v->workspace = NULL;
}

bool tsri_fetch(visit *v, void *to_host, size_t bytes) {
    cu_stream stream = v->gpu->stream;
    return v->workspace &&
           TRY(v, "copy the result", cuMemcpyDtoHAsync_v2, to_host, v->workspace, bytes, stream) &&
           TRY(v, "wait for the result", cuStreamSynchronize, stream);
}

tsr_status tsr_set_workspace(tsr_handle h, void *workspace, size_t bytes) {
    if (require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    if ((uintptr_t)workspace % 16)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__,
                         "workspace is %p, must be aligned to 16 bytes", workspace);
    gpu_of(h)->workspace.given = workspace;
    gpu_of(h)->workspace.given_bytes = bytes;
    return TSR_SUCCESS;
}

tsr_status tsr_begin_workspace_query(tsr_handle h) {
    if (require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    gpu_of(h)->workspace.querying = true;
    gpu_of(h)->workspace.most_needed = 0;
    return TSR_SUCCESS;
}

tsr_status tsr_end_workspace_query(tsr_handle h, size_t *bytes) {
    if (require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    if (!bytes)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__, "bytes is null, must point to a size");
    if (!gpu_of(h)->workspace.querying)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__, "no query has begun on this handle");
    gpu_of(h)->workspace.querying = false;
    *bytes = gpu_of(h)->workspace.most_needed;
    return TSR_SUCCESS;
}
