/* What the parts of the stand-in driver share. */
#pragma once

#include "harness/must.h"
#include "kernel.h"
#include "stand_in.h"

#pragma GCC visibility push(hidden)

enum { POISON = 0xff }; /* a NaN in either precision, and -1 as an index */

#define RETURN_IF_FAILED(call)                                                                     \
    do {                                                                                           \
        const CUresult failure = (call);                                                           \
        if (failure) return failure;                                                               \
    } while (0)

/* calls.c */
void count_call(const char *name);
/* Counts a call, and returns the failure that a test has ordered for it. */
CUresult begin_call(const char *name);
/* Whether STAND_IN_VICE names this one of the vices in stand_in.h. */
bool has_vice(const char *vice);
void count_resource(int change);
__attribute__((format(printf, 1, 2))) _Noreturn void device_fault(const char *format, ...);

/* context.c */
CUresult require_context(void);
/* The same for something that was made in a context, which must be the current one. */
CUresult require_owner(CUcontext owner);
const struct device *current_device(void);

/* stream.c */
/* Queues run(data) with a copy of the data, which is aligned as malloc's is. */
CUresult enqueue(CUstream stream, void (*run)(const void *data), const void *data, size_t bytes);
/* For the stream's clock. */
void count_kernel(CUstream stream);
/* Spoils the capture, if there is one. */
CUresult forbid_in_capture(void);
void finish_all_streams(void);

/* memory.c */
/* Device memory stays open from a wait's first kernel to its end. Returns whether it was open. */
bool open_device_memory(bool open);

/* module.c */
/* For an instruction that only sm_90a has. */
void require_hopper(const char *place);

/* block.c */
enum { MOST_THREADS = 1024, LANES = 32 };
/* Who, of count, has this turn. */
unsigned whose_turn(unsigned turn, unsigned count);
/* Runs the block with this number, and if the kernel has pairs, the next one with it. */
void run_block(const struct kernel *kernel, unsigned number, const void *parameter);
/* The thread at work, counted through both blocks. */
unsigned thread_in_pair(void);
/* Whether there is such a block in the pair at work, and it has not ended. */
bool is_block_running(int block);
/* Waits for the rest of the warp. The last lane to come calls `run` with every lane's `own`. */
void warp_instruction(void (*run)(void *const *operands), void *own, const char *place);

/* copies.c */
/* At a thread's end, when none may be in flight. */
void abandon_copies(void);

/* boxes.c and groups.c have the same for the end of a block, and for that of a warp. */
void abandon_boxes(void);
void abandon_products(void);

/* tensor_cores.c */
/* Number `at` in an array of f16, bf16, i8 or f64. */
double value_of_number(tsr_type type, const void *numbers, int at);
/* Adds the products of so many terms to one sum, which is an f32, an i32 or an f64. */
void add_products(tsr_type type, int terms, void *sum, const double *left, const double *right);

/* claims.c */
/* At the end of a launch. */
void settle_claims(void);

/* shared_memory.c */
enum { MOST_SHARED_BYTES = 227 << 10 };
struct shared_memory {
    const char *start, *end;
    struct {
        char *start;
        size_t bytes;
    } variables[256];
    int count;
};
void find_shared_variables(struct shared_memory *shared, char *start, char *end);
/* Gives the next launch a module's variables, and so many dynamic bytes for each of the blocks
 * that run together. */
void provide_shared_memory(const struct shared_memory *shared, size_t dynamic_bytes, int blocks);
void poison_shared_memory(void);
bool is_shared(const void *address);
const char *own_dynamic_memory(size_t *bytes);
/* Takes bytes of this block's dynamic memory to the same ones in a block of its pair. */
void *in_block_of_pair(const void *own, size_t bytes, int block, const char *place);
/* The total size of the variables that have been written since. */
size_t shared_memory_used(const struct shared_memory *shared);

#pragma GCC visibility pop
