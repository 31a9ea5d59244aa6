/* The handle that a program of the GPU check works with. */
#pragma once

#include <tessera.h>

/* Returns a handle for that device. If there is none, it says why and ends the process, as skipped
 * if the machine has no usable GPU and otherwise as failed. */
tsr_handle open_gpu(int device);
