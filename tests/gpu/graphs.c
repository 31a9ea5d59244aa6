/* Calls can be captured in the graphs of the CUDA runtime and replayed, on the first GPU. */
#include "two_streams.h"
#include "verdicts.h"

enum { REPLAYS = 2 };

/* In this mode, the strictest, any allocation or wait spoils the capture. */
static void begin_capture(void) {
    MUST_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

/* Returns null if the capture was spoilt. */
static cudaGraphExec_t end_capture(void) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready = NULL;
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) return NULL;
    MUST_CUDA(cudaGraphInstantiate(&ready, graph, 0));
    MUST_CUDA(cudaGraphDestroy(graph));
    return ready;
}

static void restore_operands(const struct work *works, int count) {
    for (int i = 0; i < count; i++) queue_upload(&works[i], stream);
    MUST_CUDA(cudaStreamSynchronize(stream));
}

static const char *judge_replays(cudaGraphExec_t graph, const struct work *works, int count) {
    /* A kernel that has escaped the capture would be on the default stream. */
    for (int i = 0; i < count; i++)
        if (!device_holds(&works[i], works[i].before, cudaStreamLegacy))
            return "the call ran during the capture";
    for (int replay = 0; replay < REPLAYS; replay++) {
        restore_operands(works, count);
        MUST_CUDA(cudaGraphLaunch(graph, stream));
        for (int i = 0; i < count; i++)
            if (!device_holds(&works[i], works[i].wanted, stream))
                return "a replay differs from the plain call";
    }
    return NULL;
}

/* Ends the capture of these calls, whose first failure was `status`, and judges the graph. */
static const char *judge_capture(tsr_status status, const struct work *works, int count) {
    cudaGraphExec_t graph = end_capture();
    const char *problem = "the call spoilt the capture";
    if (status != TSR_SUCCESS)
        problem = tsr_last_error();
    else if (graph)
        problem = judge_replays(graph, works, count);
    if (graph) MUST_CUDA(cudaGraphExecDestroy(graph));
    return problem;
}

static const char *replays_rightly(const struct work *work) {
    restore_operands(work, 1);
    begin_capture();
    return judge_capture(call_on_stream(work, stream), work, 1);
}

/* The workspace is the caller's, and no larger than the query says. */
static const char *replays_in_given_workspace(const struct work *work) {
    tsr_handle handle = work->operands.h;
    size_t bytes = 0;
    void *workspace = NULL;
    MUST_TESSERA(tsr_begin_workspace_query(handle));
    MUST_TESSERA(call_on_stream(work, NULL));
    MUST_TESSERA(tsr_end_workspace_query(handle, &bytes));
    MUST_TESSERA(tsr_malloc(handle, &workspace, bytes));
    MUST_TESSERA(tsr_set_workspace(handle, workspace, bytes));
    const char *problem = replays_rightly(work);
    MUST_TESSERA(tsr_set_workspace(handle, NULL, 0));
    MUST_TESSERA(tsr_free(handle, workspace));
    return problem;
}

static void order_streams(cudaStream_t first, cudaStream_t second, cudaEvent_t event) {
    MUST_CUDA(cudaEventRecord(event, first));
    MUST_CUDA(cudaStreamWaitEvent(second, event, 0));
}

static const char *branches_share_the_workspace(const struct work pair[2]) {
    cudaEvent_t event = NULL;
    MUST_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    restore_operands(pair, 2);
    begin_capture();
    order_streams(stream, other_stream, event);
    tsr_status status = call_on_stream(&pair[0], stream);
    if (status == TSR_SUCCESS) status = call_on_stream(&pair[1], other_stream);
    order_streams(other_stream, stream, event);
    const char *problem = judge_capture(status, pair, 2);
    MUST_CUDA(cudaEventDestroy(event));
    return problem;
}

static const char *host_result_is_refused(const struct work *work) {
    tsr_handle handle = work->operands.h;
    float sum = 0;
    restore_operands(work, 1);
    begin_capture();
    MUST_TESSERA(tsr_set_stream(handle, stream));
    const tsr_status refusal = tsr_sasum(handle, 1, work->operands.x, 1, &sum);
    const char *problem = judge_capture(call_on_stream(work, stream), work, 1);
    return refusal == TSR_INVALID_ARGUMENT ? problem : "it was not refused";
}

static const char *workspace_does_not_grow(const struct work *work) {
    struct work on_new_handle = *work;
    MUST_TESSERA(tsr_create_cuda(&on_new_handle.operands.h, 0));
    restore_operands(work, 1);
    begin_capture();
    const tsr_status refusal = call_on_stream(&on_new_handle, stream);
    const char *problem = judge_capture(call_on_stream(work, stream), work, 1);
    MUST_TESSERA(tsr_destroy(on_new_handle.operands.h));
    return refusal == TSR_WORKSPACE_TOO_SMALL ? problem : "the call was not refused";
}

static void check_pair(const struct work pair[2]) {
    record("two branches at the handle's workspace", branches_share_the_workspace(pair));
    record("a result on the host", host_result_is_refused(&pair[0]));
    record("a handle without a workspace", workspace_does_not_grow(&pair[0]));
}

int main(int argc, char **argv) {
    return run_on_two_streams(replays_in_given_workspace, check_pair, argc, argv);
}
