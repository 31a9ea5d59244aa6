/* Calls keep to the streams of the CUDA runtime, on the first GPU. */
#include "gate.h"
#include "two_streams.h"
#include "verdicts.h"

#include <string.h>
#include <unistd.h>

/* The operands arrive behind the gate, so a kernel on any other stream runs too early. */
static const char *is_only_queued(const struct work *work) {
    close_gate(stream);
    queue_upload(work, stream);
    const tsr_status status = call_on_stream(work, stream);
    queue_download(work, stream);
    if (!open_gate(stream)) return "the call waited for its stream";
    if (status != TSR_SUCCESS) return tsr_last_error();
    if (memcmp(work->got, work->wanted, work->bytes) != 0)
        return "the call did not run in its stream's order";
    return NULL;
}

/* A stream that does not wait is done long before this pause ends. One that does wait passes the
 * check however long anything takes. */
static void pause_and_mark(void *mark) {
    enum { PAUSE_MICROSECONDS = 200000 };
    usleep(PAUSE_MICROSECONDS);
    *(_Atomic bool *)mark = true;
}

static _Atomic bool pause_is_over;

static void delay(cudaStream_t delayed) {
    pause_is_over = false;
    MUST_CUDA(cudaLaunchHostFunc(delayed, pause_and_mark, (void *)&pause_is_over));
}

static const char *streams_take_turns(const struct work *first, const struct work *second) {
    queue_upload(first, stream);
    queue_upload(second, other_stream);
    delay(stream);
    MUST_TESSERA(call_on_stream(first, stream));
    MUST_TESSERA(call_on_stream(second, other_stream));
    const bool second_is_right = device_holds(second, second->wanted, other_stream);
    const bool second_waited = pause_is_over;
    const bool first_is_right = device_holds(first, first->wanted, stream);
    if (!second_waited) return "the second stream did not wait for the first";
    return first_is_right && second_is_right ? NULL : "a result is wrong";
}

static const char *host_result_waits(const struct work *work) {
    enum { LENGTH = 100 };
    tsr_handle handle = work->operands.h;
    float wanted = 0, got = 0;
    queue_upload(work, cudaStreamLegacy);
    MUST_TESSERA(tsr_sasum(handle, LENGTH, work->operands.y, 1, &wanted));
    /* The call changes y, which is then restored only after the pause. */
    MUST_TESSERA(call_on_stream(work, NULL));
    MUST_TESSERA(tsr_synchronize(handle));
    delay(stream);
    queue_upload(work, stream);
    MUST_TESSERA(tsr_set_stream(handle, stream));
    MUST_TESSERA(tsr_sasum(handle, LENGTH, work->operands.y, 1, &got));
    const bool is_right = got == wanted && got > 0;
    MUST_TESSERA(tsr_synchronize(handle));
    MUST_TESSERA(tsr_set_stream(handle, NULL));
    return is_right ? NULL : "it is not the sum of what was queued before it";
}

static const char *old_stream_may_be_gone(const struct work *first, const struct work *second) {
    cudaStream_t brief = new_stream();
    queue_upload(first, brief);
    MUST_TESSERA(call_on_stream(first, brief));
    MUST_CUDA(cudaStreamDestroy(brief));
    queue_upload(second, stream);
    if (call_on_stream(second, stream) != TSR_SUCCESS) return tsr_last_error();
    /* The second call has waited for the first one's turn at the workspace. */
    const bool are_right =
        device_holds(second, second->wanted, stream) && device_holds(first, first->wanted, stream);
    return are_right ? NULL : "a result is wrong";
}

static void check_pair(const struct work pair[2]) {
    record("two streams at one workspace", streams_take_turns(&pair[0], &pair[1]));
    record("a result on the host", host_result_waits(&pair[0]));
    record("a call after a stream is destroyed", old_stream_may_be_gone(&pair[0], &pair[1]));
}

int main(int argc, char **argv) {
    return run_on_two_streams(is_only_queued, check_pair, argc, argv);
}
