/* Where the operands live and what computes on them: all that the harness knows of a back end. */
#pragma once

#include "call.h"
#include "guarded.h"

/* What to copy to the target. The rest of a matrix's array, up to reach bytes away on either side,
 * must not coincide with another operand. */
struct upload {
    tsr_handle handle;
    const char *bytes;
    int64_t size, reach;
    int64_t type;
    enum placement placement;
    bool writable;
};

struct block {
    tsr_handle handle;
    char *data;
    struct room room; /* that it lies in, on the host */
    void *allocation; /* for a target that has other memory */
};

/* The bytes before an operand that is ASKEW, a multiple of the alignment that it needs; else 0. */
int64_t skew_of(const struct upload *upload, int64_t unit);

struct target {
    tsr_handle handle;
    /* A CPU also has the standard entrances, thread counts and floating-point modes and flags. */
    bool is_cpu;
    struct block (*upload)(const struct upload *upload);
    void (*download)(const struct block *block, char *to, int64_t size);
    void (*release)(const struct block *block);
    /* Makes the call and waits for its result. */
    tsr_status (*run)(const struct call *call);
};

/* The null handle, on host memory between unreadable pages; inputs are read-only. */
extern const struct target host_target;

/* A CUDA handle, on memory from tsr_malloc. */
struct target device_target(tsr_handle handle);
