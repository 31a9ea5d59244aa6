/* The GPU of this process. All work goes to its default stream, and so runs in order. */
#pragma once

#include "bench/label.h"

#include <stdbool.h>
#include <tessera.h>

extern struct device {
    tsr_handle handle; /* null in a worker on the CPU */
    struct label name;
    size_t memory_bytes, l2_bytes;
} device;

static inline bool has_device(void) { return device.handle != NULL; }

/* Gives up if a call of Tessera's has failed, as the functions below do if the driver fails. */
void require_success(tsr_status status);

/* Makes the device's primary context current for good, so that cuBLAS works in it too. */
void open_device(int number);

void copy_on_device(void *to, const void *from, size_t bytes);

void start_device_clock(void);
/* Waits for the work since the start, and returns the seconds that it took on the device. */
double stop_device_clock(void);
