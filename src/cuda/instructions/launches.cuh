/* How a kernel begins.
 *
 * This folder has all that C cannot express. The tests put a model in place of each of its files,
 * from tests/cuda/driver/models/. Wherever a function says that an argument is a constant, the
 * function leaves only one instruction behind. */
#pragma once

#define DEVICE static __device__ __forceinline__

/* Whether this is the code for sm_90a. A kernel that needs that is empty in the other code. */
#if __CUDA_ARCH__ == 900
#define FOR_HOPPER 1
#else
#define FOR_HOPPER 0
#endif

/* On Hopper the device sets a kernel up while the one before it in the stream is ending, which
 * hides most of the gap between them. So every kernel first waits for all that came before. */
DEVICE void await_earlier_kernels(void) {
#if FOR_HOPPER
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* Once each block has called this or has ended, the next kernel's blocks may take whatever room the
 * multiprocessors have left, and wait there. */
DEVICE void admit_next_kernel(void) {
#if FOR_HOPPER
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* Opens a kernel, whose one parameter is `p`. A multiprocessor is to hold so many of its blocks,
 * which share 65,536 registers. With 256 threads, that caps a thread's at 255 for one block, 128
 * for two, 80 for three and 64 for four. The build warns of a kernel that spills. */
#define SHAPED_KERNEL(name, arguments, threads, blocks_per_multiprocessor)                         \
    DEVICE void name##_thread(const arguments &p);                                                 \
    KERNEL_WITH_HEAD_START(name, arguments, threads, blocks_per_multiprocessor) {                  \
        await_earlier_kernels();                                                                   \
        name##_thread(p);                                                                          \
    }                                                                                              \
    DEVICE void name##_thread(const arguments &p)

/* The same, but it does not wait. A thread must call await_earlier_kernels() before it does
 * anything to global memory but prefetch it. All stores go through the L2 cache, so what has been
 * prefetched to that is never stale. */
#define KERNEL_WITH_HEAD_START(name, arguments, threads, blocks_per_multiprocessor)                \
    extern "C" __global__ void __launch_bounds__(threads, blocks_per_multiprocessor)               \
        name(const __grid_constant__ arguments p)

/* The shared_bytes of the launch. They start on a sweep of the banks. */
DEVICE void *dynamic_shared_memory(void) {
    extern __shared__ __align__(128) char dynamic_bytes[];
    return dynamic_bytes;
}

/* What the instructions that use shared memory take in place of a pointer. */
DEVICE unsigned shared_address(const void *pointer) {
    return (unsigned)__cvta_generic_to_shared(pointer);
}
