/* The machine model's figures: the same sizes of operands for all, and a row of tuning for each
 * family of processors that was timed. */
#include "runtime/machine.h"

#include <errno.h>
#include <unistd.h>

machine_model tsri_machine = {
    .l2_bytes = 512 << 10, /* Arm's C library does not tell, and this is safe for most of them. */
    .operands = {.within_l2 = 512 << 10,
                 .filling_l2 = 1 << 20,
                 .beyond_l2 = 2 << 20,
                 .filling_l3 = 12 << 20,
                 .beyond_l3 = 24 << 20,
                 .in_memory = 32 << 20},
};

/* This was measured on Zen 4, and serves for every processor that has no row of its own. */
static const processor_tuning ANY_PROCESSOR = {0};

#ifdef __x86_64__
static const processor_tuning SKYLAKE_SERVER = {
    .streamed_column_bytes = 2048,
    .has_slow_l3 = true,
    .prefers_wide_rank_updates = true,
};

/* This was measured on Ice Lake, whose clock the widest registers lower by an eighth. */
static const processor_tuning OTHER_INTEL = {
    .streamed_column_bytes = 2048,
    .prefers_wide_rank_updates = true,
};

static const processor_tuning UP_TO_ZEN_2 = {.streamed_column_bytes = 2048};

static const processor_tuning FROM_ZEN_5 = {
    .streamed_update_bytes = 16 << 20,
    .prefers_wide_vectors = true,
    .prefers_wide_rank_updates = true,
};

static processor_tuning find_tuning(void) {
    __builtin_cpu_init();
    if (__builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake"))
        return SKYLAKE_SERVER;
    if (__builtin_cpu_is("intel")) return OTHER_INTEL;
    if (__builtin_cpu_is("amdfam17h")) return UP_TO_ZEN_2;
    /* Older compilers have no name for Zen 5, which is AMD's first with this instruction. */
    if (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx512vp2intersect")) return FROM_ZEN_5;
    return ANY_PROCESSOR;
}
#else
static processor_tuning find_tuning(void) { return ANY_PROCESSOR; }
#endif

/* A call from an earlier constructor finds the defaults, and gives the same bits with them. */
__attribute__((constructor)) static void describe_machine(void) {
    int callers_errno = errno;
    long l2_bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    if (l2_bytes > 0) tsri_machine.l2_bytes = l2_bytes;
    tsri_machine.tuning = find_tuning();
    errno = callers_errno;
}
