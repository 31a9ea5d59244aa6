/* The GPU of this process. All work goes to its default stream, and so runs in order. */
#ifndef CLI_DEVICE_H
#define CLI_DEVICE_H

#include "bench/routines.h"
#include "message.h"

#include <setjmp.h>
#include <tessera.h>

extern struct device {
    tsr_handle handle;
    struct label name;
    size_t memory_bytes, l2_bytes;

    /* A process does not use its GPU again after a failure, so nothing needs to be undone: each
     * function here leaves the message and jumps. */
    jmp_buf on_failure;
    char failure[1024];
} device;

PRINTF_LIKE(1) _Noreturn void abandon_device(const char *format, ...);
/* Abandons the device if a call of Tessera's has failed. */
void require_success(tsr_status status);

/* Makes the device's primary context current for good, so that cuBLAS works in it too. */
void open_device(int number);

void copy_on_device(void *to, const void *from, size_t bytes);

void start_device_clock(void);
/* Waits for the work since the start, and returns the seconds that it took on the device. */
double stop_device_clock(void);

#endif
