/* What a test can set and see in the stand-in libcuda.so.1. It serves one host thread at a time.
 *
 * A call that the real driver would refuse returns its error. A kernel that breaks a rule of the
 * GPU ends the process with a message.
 *
 * A program for a real GPU calls none of these controls. To show that it can fail, the environment
 * variable STAND_IN_VICE makes the driver break a promise, or take a liberty:
 *
 *   has_no_gpu          The driver does not start.
 *   drops_kernels       No kernel runs.
 *   faults              Once a kernel has been launched, each wait fails.
 *   hangs               No kernel ends.
 *   ignores_streams     Kernels go to the default stream.
 *   ignores_events      No stream waits for another.
 *   refuses_copies      No copy goes from device memory to device memory.
 *   renumbers_devices   A device differs from its number.
 *   waits_for_kernels   A launch returns only when all work is done. */
#pragma once

#include "libcuda.h"

#include <stdbool.h>

enum { MOST_DEVICES = 3 };

struct device {
    int multiprocessors, most_blocks, major, minor, most_shared_bytes, slowness_of_doubles;
};

/* In which the blocks of a grid, the warps of a block and the lanes of a warp take their turns. */
enum order { ASCENDING, DESCENDING, SCATTERED, ORDERS };

struct machine {
    int driver_version, device_count;
    struct device devices[MOST_DEVICES];
    size_t largest_allocation;
    enum order order; /* moves on after each wait that has run a kernel */
};

/* Device 0 has an H100's limits. Device 1 has one multiprocessor, so that small problems are cut
 * as large ones are, and an A100's shared memory. Device 2 has two multiprocessors, the least
 * shared memory of any GPU, slow doubles, and grids of at most three blocks. */
struct machine *stand_in_machine(void);
/* Restores that machine, cancels a failure and forgets the calls so far. */
void stand_in_reset(void);

/* Of the calls whose names start with prefix, lets `skipped` pass and fails the next one. A failed
 * call does nothing, except that one which frees or waits still does so. */
void stand_in_fail(const char *prefix, int skipped, CUresult result);
/* Cancels that, and returns the name of the call that it has failed, or null. */
const char *stand_in_end_failure(void);
/* As after a fault in a kernel, every later wait of this process fails. */
void stand_in_fault(void);

/* The number of calls, or launches of kernels, whose names start with prefix. "mma" counts
 * the tensor cores' products in the first warp of each block or group, and "store of a box" those
 * of the copy engine. */
int stand_in_calls(const char *prefix);
void stand_in_forget_calls(void);

/* Allocations, modules, events and references to contexts. */
int stand_in_resources(void);
int stand_in_context_depth(void);
CUcontext stand_in_current_context(void);
/* The number of that context's device, or -1. */
int stand_in_current_device(void);

/* Lets host code at device memory, for operands too sparse to copy, or to play a GPU library. */
void stand_in_expose_memory(bool exposed);
/* Moves a stream's clock on, for work that the host has done in the device's place. */
void stand_in_spend(CUstream stream, double seconds);

/* A stream that is ordered with no other, the default one included. */
CUstream stand_in_new_stream(void);
void stand_in_free_stream(CUstream stream);
/* The launches and copies that have not run. None runs until something waits for it. */
int stand_in_pending(CUstream stream);

/* One capture at a time. It is spoilt by any allocation, and by waiting for one of its streams. */
void stand_in_begin_capture(CUstream stream);
CUresult stand_in_end_capture(void);
/* Queues the work of the latest capture. */
void stand_in_launch_graph(CUstream stream);
