/* Streams, events and capture. Work runs as late as it may: only when something waits for it. */
#include "internal.h"

#include <string.h>

enum { MOST_STREAMS = 8, LEGACY_STREAM = 1, PER_THREAD_STREAM = 2 };

struct task {
    struct task *next;
    void (*run)(const void *data);
    size_t bytes;
    _Alignas(16) char data[];
};

/* What a stream has been given so far, as far as it takes time. See cuEventElapsedTime. */
struct clock {
    double seconds;
    int64_t kernels;
};

struct stream {
    struct task *first, *last;
    struct clock clock;
    int64_t queued, done;
    bool taken, capturing;
    bool unjoined; /* has captured work that no other stream has waited for */
};

/* The point at which a stream has done so many tasks. */
struct mark {
    struct stream *stream;
    int64_t tasks;
};

struct event {
    CUcontext context;
    struct mark mark;
    struct clock clock;
    uint64_t capture; /* in which it was recorded, or 0 */
    bool keeps_time;
    bool awaited; /* since it was last recorded */
};

/* The first two are the legacy and the per-thread default streams. */
static struct stream streams[MOST_STREAMS] = {{.taken = true}, {.taken = true}};

static struct {
    uint64_t id;
    struct stream *origin; /* null between captures */
    bool spoilt;
    struct stream graph;
} capture;

static bool faulted;

static struct stream *resolve(CUstream stream) {
    if ((uintptr_t)stream <= LEGACY_STREAM) return &streams[0];
    if ((uintptr_t)stream == PER_THREAD_STREAM) return &streams[1];
    if (!stream->taken) device_fault("a stream is used after it was destroyed");
    return stream;
}

static void append(struct stream *s, void (*run)(const void *), const void *data, size_t bytes) {
    struct task *task = must_allocate(1, sizeof *task + bytes);
    task->run = run;
    task->bytes = bytes;
    memcpy(task->data, data, bytes);
    *(s->first ? &s->last->next : &s->first) = task;
    s->last = task;
    s->queued++;
}

static void drop_first(struct stream *s) {
    struct task *task = s->first;
    s->first = task->next;
    s->done++;
    free(task);
}

static void reach_mark(const void *data) {
    const struct mark *mark = data;
    struct stream *s = mark->stream;
    for (; s->first && s->done < mark->tasks; drop_first(s)) s->first->run(s->first->data);
}

static void wait_for_mark(const struct mark *mark) {
    reach_mark(mark);
    struct machine *machine = stand_in_machine();
    if (open_device_memory(false)) machine->order = (machine->order + 1) % ORDERS;
}

static void finish(struct stream *s) { wait_for_mark(&(struct mark){s, s->queued}); }

void finish_all_streams(void) {
    for (int i = 0; i < MOST_STREAMS; i++) finish(&streams[i]);
}

CUresult enqueue(CUstream stream, void (*run)(const void *data), const void *data, size_t bytes) {
    struct stream *s = resolve(stream);
    if (s->capturing && capture.spoilt) return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    s->unjoined = s->capturing;
    append(s->capturing ? &capture.graph : s, run, data, bytes);
    return CUDA_SUCCESS;
}

void stand_in_spend(CUstream stream, double seconds) { resolve(stream)->clock.seconds += seconds; }
void count_kernel(CUstream stream) { resolve(stream)->clock.kernels++; }

void stand_in_fault(void) { faulted = true; }

CUresult forbid_in_capture(void) {
    if (!capture.origin) return CUDA_SUCCESS;
    capture.spoilt = true;
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

CUresult cuCtxSynchronize(void) {
    const CUresult result = begin_call(__func__);
    RETURN_IF_FAILED(require_context());
    RETURN_IF_FAILED(forbid_in_capture());
    finish_all_streams();
    return faulted ? CUDA_ERROR_ILLEGAL_ADDRESS : result;
}

CUresult cuStreamSynchronize(CUstream stream) {
    const CUresult result = begin_call(__func__);
    RETURN_IF_FAILED(require_context());
    if (resolve(stream)->capturing) return forbid_in_capture();
    finish(resolve(stream));
    return faulted ? CUDA_ERROR_ILLEGAL_ADDRESS : result;
}

struct host_call {
    void (*function)(void *data);
    void *data;
};

static void run_host_call(const void *data) {
    const struct host_call *call = data;
    call->function(call->data);
}

CUresult cuLaunchHostFunc(CUstream stream, void (*function)(void *data), void *data) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_context());
    const struct host_call call = {function, data};
    return enqueue(stream, run_host_call, &call, sizeof call);
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    enum { DISABLE_TIMING = 2 };
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_context());
    if (flags != 0 && flags != DISABLE_TIMING) return CUDA_ERROR_INVALID_VALUE;
    *event = must_allocate(1, sizeof **event);
    (*event)->context = stand_in_current_context();
    (*event)->keeps_time = flags != DISABLE_TIMING;
    count_resource(1);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
    const CUresult result = begin_call(__func__);
    RETURN_IF_FAILED(require_owner(event->context));
    free(event);
    count_resource(-1);
    return result;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_owner(event->context));
    struct stream *s = resolve(stream);
    if (s->capturing && capture.spoilt) return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    event->mark = (struct mark){s, s->queued};
    event->clock = s->clock;
    event->awaited = false;
    event->capture = s->capturing ? capture.id : 0;
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_owner(event->context));
    if (event->capture) return CUDA_ERROR_CAPTURED_EVENT;
    if (event->mark.stream) wait_for_mark(&event->mark);
    event->awaited = true;
    return faulted ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    RETURN_IF_FAILED(begin_call(__func__));
    const struct stream *s = end->mark.stream;
    if (!start->keeps_time || !end->keeps_time || !s || s != start->mark.stream)
        return CUDA_ERROR_INVALID_HANDLE;
    if (!end->awaited) return CUDA_ERROR_NOT_READY;
    double seconds = end->clock.seconds - start->clock.seconds;
    if (end->clock.kernels > start->clock.kernels) seconds += 1e-3;
    *milliseconds = (float)(1e3 * seconds);
    return CUDA_SUCCESS;
}

/* A graph runs in the order of its capture, which satisfies every wait inside it. */
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_owner(event->context));
    /* A real driver takes an event that keeps time, but that is the slow way to order streams. */
    if (flags || event->keeps_time) return CUDA_ERROR_INVALID_VALUE;
    struct stream *s = resolve(stream);
    if (!event->mark.stream || has_vice("ignores_events")) return CUDA_SUCCESS;
    if (s->capturing && event->capture != capture.id) {
        capture.spoilt = true;
        return CUDA_ERROR_STREAM_CAPTURE_ISOLATION;
    }
    if (!event->capture) return enqueue(stream, reach_mark, &event->mark, sizeof event->mark);
    if (!capture.origin || event->capture != capture.id) return CUDA_ERROR_CAPTURED_EVENT;
    event->mark.stream->unjoined = false;
    s->capturing = s->unjoined = true;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, int *status, uint64_t *id, void *graph,
                                   void *dependencies, size_t *dependency_count) {
    enum { NONE, ACTIVE, INVALIDATED };
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_context());
    if (graph || dependencies || dependency_count) return CUDA_ERROR_INVALID_VALUE;
    *status = !resolve(stream)->capturing ? NONE : capture.spoilt ? INVALIDATED : ACTIVE;
    if (id) *id = *status == ACTIVE ? capture.id : 0xbad; /* undefined outside a capture */
    return CUDA_SUCCESS;
}

CUstream stand_in_new_stream(void) {
    for (struct stream *s = streams; s < streams + MOST_STREAMS; s++) {
        if (s->taken) continue;
        s->taken = true;
        return s;
    }
    device_fault("too many streams");
}

void stand_in_free_stream(CUstream stream) {
    finish(stream);
    stream->taken = false;
}

int stand_in_pending(CUstream stream) {
    int pending = 0;
    for (const struct task *task = resolve(stream)->first; task; task = task->next)
        pending += task->run != reach_mark;
    return pending;
}

void stand_in_begin_capture(CUstream stream) {
    while (capture.graph.first) drop_first(&capture.graph);
    capture.id++;
    capture.spoilt = false;
    capture.origin = resolve(stream);
    capture.origin->capturing = true;
}

CUresult stand_in_end_capture(void) {
    CUresult result = CUDA_SUCCESS;
    for (struct stream *s = streams; s < streams + MOST_STREAMS; s++) {
        if (s->unjoined && s != capture.origin) result = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
        s->capturing = s->unjoined = false;
    }
    capture.origin = NULL;
    return capture.spoilt ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : result;
}

void stand_in_launch_graph(CUstream stream) {
    for (const struct task *task = capture.graph.first; task; task = task->next)
        append(resolve(stream), task->run, task->data, task->bytes);
}
