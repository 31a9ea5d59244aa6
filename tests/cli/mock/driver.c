/* libcuda.so.1, as far as the command calls it. A copy moves 2 GB/s, read and written. */
#include "../../../cli/bench/gpu/driver_abi.h"
#include "mock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, NOT_READY = 600, ILLEGAL_ADDRESS = 700 };
/* A device is not its number. */
enum { FIRST_ID = 100 };

struct event {
    double time;
    bool awaited;
};

static double clock_seconds;
static int current_device = -1, contexts[MOCK_DEVICES] = {0, 1};
static bool faulted;

void mock_spend(double seconds) { clock_seconds += seconds; }
int mock_current_device(void) { return current_device; }
void mock_fault(void) { faulted = true; }

int cuGetErrorString(int error, const char **text) {
    *text = error == ILLEGAL_ADDRESS ? "illegal address" : "misuse";
    return 0;
}

int cuDeviceGet(int *device, int number) {
    *device = FIRST_ID + number;
    return 0;
}

int cuDeviceGetName(char *name, int bytes, int device) {
    snprintf(name, (size_t)bytes, "Mock GPU %d", device - FIRST_ID);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = MOCK_L2_BYTES;
    return attribute == ATTRIBUTE_L2_BYTES && device >= FIRST_ID ? 0 : INVALID_VALUE;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    *bytes = MOCK_MEMORY_BYTES;
    return device >= FIRST_ID ? 0 : INVALID_VALUE;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    *context = &contexts[device - FIRST_ID];
    return 0;
}

int cuCtxPushCurrent_v2(void *context) {
    current_device = *(int *)context;
    return 0;
}

int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream) {
    if (stream || getenv("MOCK_CANNOT_COPY")) return INVALID_VALUE;
    memcpy(to, from, bytes);
    mock_spend(1e-9 * (double)bytes);
    return 0;
}

int cuEventCreate(void **event, unsigned flags) {
    if (current_device < 0) return INVALID_CONTEXT;
    *event = calloc(1, sizeof(struct event));
    return flags == EVENT_WITH_TIMING ? 0 : INVALID_VALUE;
}

int cuEventRecord(void *event, void *stream) {
    *(struct event *)event = (struct event){.time = clock_seconds};
    return stream ? INVALID_VALUE : 0;
}

int cuEventSynchronize(void *event) {
    ((struct event *)event)->awaited = true;
    return faulted ? ILLEGAL_ADDRESS : 0;
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end) {
    const struct event *from = start, *to = end;
    /* Tessera's calls pass the clock by. A batch of them counts as a millisecond. */
    *milliseconds = to->time > from->time ? (float)(1e3 * (to->time - from->time)) : 1;
    return to->awaited ? 0 : NOT_READY;
}
