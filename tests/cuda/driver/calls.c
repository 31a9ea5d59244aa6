/* The count of calls and resources, and failures on demand. */
#include "internal.h"

#include <stdarg.h>
#include <string.h>

static struct tally {
    const char *name;
    int calls;
} tallies[1024];

static struct {
    const char *prefix, *victim;
    int skipped;
    CUresult result;
} ordered;

static int resources;

static bool starts_with(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

void count_call(const char *name) {
    struct tally *tally = tallies;
    while (tally->name && tally->name != name) tally++;
    tally->name = name;
    tally->calls++;
}

CUresult begin_call(const char *name) {
    count_call(name);
    if (!ordered.prefix || !starts_with(name, ordered.prefix) || ordered.skipped-- != 0)
        return CUDA_SUCCESS;
    ordered.victim = name;
    return ordered.result;
}

void stand_in_fail(const char *prefix, int skipped, CUresult result) {
    ordered.prefix = prefix;
    ordered.victim = NULL;
    ordered.skipped = skipped;
    ordered.result = result;
}

const char *stand_in_end_failure(void) {
    ordered.prefix = NULL;
    return ordered.victim;
}

bool has_vice(const char *vice) {
    const char *chosen = getenv("STAND_IN_VICE");
    return chosen && strcmp(chosen, vice) == 0;
}

int stand_in_calls(const char *prefix) {
    int calls = 0;
    for (const struct tally *tally = tallies; tally->name; tally++)
        if (starts_with(tally->name, prefix)) calls += tally->calls;
    return calls;
}

void stand_in_forget_calls(void) { memset(tallies, 0, sizeof tallies); }

void count_resource(int change) { resources += change; }
int stand_in_resources(void) { return resources; }

void device_fault(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("device fault: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    abort();
}

CUresult cuGetErrorString(CUresult result, const char **text) {
    *text = NULL;
    switch (result) {
    case CUDA_ERROR_INVALID_VALUE: *text = "invalid argument"; break;
    case CUDA_ERROR_OUT_OF_MEMORY: *text = "out of memory"; break;
    case CUDA_ERROR_NO_DEVICE: *text = "no device"; break;
    case CUDA_ERROR_INVALID_CONTEXT: *text = "invalid context"; break;
    case CUDA_ERROR_ILLEGAL_ADDRESS: *text = "illegal address"; break;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: *text = "too many resources"; break;
    default: return CUDA_ERROR_INVALID_VALUE; /* as for a code newer than the driver */
    }
    return CUDA_SUCCESS;
}
