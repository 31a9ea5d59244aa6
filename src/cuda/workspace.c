/* A handle's workspace: whose it is, how large it must be, and taking turns at it. */
#include "cuda/visit.h"

/* The handle's first workspace is at least this large, so that small calls seldom make it grow. */
enum { SMALLEST_OWN_BYTES = 1 << 20 };

static void *own_workspace(visit *v, size_t bytes) {
    assert(bytes > 0);
    workspace_state *w = &v->gpu->workspace;
    if (bytes <= w->own_bytes) return w->own[w->owned - 1];
    if (v->capture) { /* allocating would spoil the capture */
        FAIL(v, TSR_WORKSPACE_TOO_SMALL,
             "the workspace is %zu bytes, must be at least %zu, and cannot grow while the stream "
             "is being captured",
             w->own_bytes, bytes);
        return NULL;
    }
    size_t grown = w->own_bytes ? 2 * w->own_bytes : SMALLEST_OWN_BYTES;
    if (grown < bytes) grown = bytes;
    void *memory = NULL;
    if (!TRY(v, "allocate the workspace", cuMemAlloc_v2, &memory, grown)) return NULL;
    assert(w->owned < MOST_OWN_WORKSPACES);
    w->own[w->owned] = memory;
    w->owned++;
    w->own_bytes = grown;
    return memory;
}

static void find_capture(visit *v) {
    int state = 0;
    uint64_t id = 0;
    TRY(v, "ask about the stream", cuStreamGetCaptureInfo_v2, v->gpu->stream, &state, &id, NULL,
        NULL, NULL);
    v->capture = state == CU_CAPTURE_IS_ACTIVE ? id + 1 : 0;
}

/* Work on one stream is in order anyway. An event cannot cross the edge of a capture, so there is
 * no waiting for a use in another one: whoever launches the graphs orders them. */
static void wait_for_last_use(visit *v) {
    cu_stream stream = v->gpu->stream;
    const workspace_use *last = last_use_for(v);
    bool may_be_other_stream = last->stream_changed || (uintptr_t)stream == CU_PER_THREAD_STREAM;
    if (last->happened && may_be_other_stream && v->capture == last->capture)
        TRY(v, "wait for the workspace", cuStreamWaitEvent, stream, last->end, 0);
}

void *tsri_workspace(visit *v, size_t bytes) {
    if (v->most_needed) {
        if (!v->status && bytes > *v->most_needed) *v->most_needed = bytes;
        return NULL;
    }
    if (v->workspace) {
        assert(v->status || bytes <= v->workspace_bytes);
        return v->workspace;
    }
    if (bytes == 0) return NULL;

    const workspace_state *w = &v->gpu->workspace;
    if (w->given && bytes > w->given_bytes)
        FAIL(v, TSR_WORKSPACE_TOO_SMALL, "the workspace is %zu bytes, must be at least %zu",
             w->given_bytes, bytes);
    find_capture(v);
    wait_for_last_use(v);
    if (v->status) return NULL;
    v->workspace = w->given ? w->given : own_workspace(v, bytes);
    v->workspace_bytes = bytes;
    return v->workspace;
}

void *tsri_workspace_for_host(visit *v, size_t bytes) {
    tsri_workspace(v, bytes);
    if (!v->capture) return v->workspace;
    /* This replaces a failure to grow during the capture, since more workspace would not help. */
    v->status = tsri_fail(TSR_INVALID_ARGUMENT, v->routine,
                          "the pointer mode is TSR_POINTER_MODE_HOST, must be "
                          "TSR_POINTER_MODE_DEVICE while the stream is being captured: a result "
                          "on the host takes a wait");
    v->workspace = NULL;
    return NULL;
}

bool tsri_fetch(visit *v, void *to_host, size_t bytes) {
    if (!v->workspace) return false;
    assert(bytes <= v->workspace_bytes);
    cu_stream stream = v->gpu->stream;
    TRY(v, "copy the result", cuMemcpyDtoHAsync_v2, to_host, v->workspace, bytes, stream);
    return TRY(v, "wait for the result", cuStreamSynchronize, stream);
}

tsr_status tsr_set_workspace(tsr_handle h, void *workspace, size_t bytes) {
    if (require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    if ((uintptr_t)workspace % ACCESS_BYTES != 0)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__,
                         "workspace is %p, must be aligned to %d bytes", workspace, ACCESS_BYTES);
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
