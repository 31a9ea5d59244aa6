#include "gate.h"

#include "verdicts.h"

#include <errno.h>
#include <semaphore.h>
#include <time.h>

/* Queuing a call takes microseconds, so this leaves room for a very busy machine. */
enum { PATIENCE_SECONDS = 3 };

static sem_t opening;
static _Atomic bool gave_way;

cudaStream_t new_stream(void) {
    cudaStream_t stream = NULL;
    MUST_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

static void wait_for_opening(__attribute__((unused)) void *data) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    int result = 0;
    do result = sem_timedwait(&opening, &deadline);
    while (result != 0 && errno == EINTR);
    gave_way = result != 0;
}

void close_gate(cudaStream_t stream) {
    sem_init(&opening, 0, 0);
    MUST_CUDA(cudaLaunchHostFunc(stream, wait_for_opening, NULL));
}

bool open_gate(cudaStream_t stream) {
    MUST_CUDA(cudaStreamSynchronize(cudaStreamLegacy));
    sem_post(&opening);
    MUST_CUDA(cudaStreamSynchronize(stream));
    sem_destroy(&opening);
    return !gave_way;
}
