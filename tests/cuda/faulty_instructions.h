/* What strictness.c tells the kernels of faulty_instructions.cu. */
#pragma once

#include <stdint.h>

enum { DYNAMIC_BYTES = 20 << 10 };

/* The mapped matrix is of bf16, and has twice a cyclic shift in its corner of order 16. */
enum { MAPPED_SIDE = 64, SHIFT_ORDER = 16 };

enum mistake {
    NO_MISTAKE,

    /* Of copy_asynchronously */
    READ_BEFORE_THE_WAIT,
    AWAIT_TOO_FEW_GROUPS,
    FORGET_TO_COMMIT,
    MISALIGN_A_COPY,
    COPY_FROM_SHARED_MEMORY,
    OVERRUN_DYNAMIC_MEMORY,

    /* Of square_by_a_warp */
    MISALIGN_A_ROW,
    LOAD_PAST_SHARED_MEMORY,
    LOAD_FROM_GLOBAL_MEMORY,
    SKIP_A_LOAD,
    SKIP_A_PRODUCT,

    /* Of hand_over_in_crews and hand_on_by_flags */
    MEET_THE_WRONG_CREW,
    DISAGREE_ON_THE_CREW,
    AWAIT_TOO_LARGE_A_CREW,
    TRUST_THE_ORDER_OF_BLOCKS,

    /* Of square_in_a_pair */
    FORGET_AN_MBARRIER,
    FORGET_THE_MAP,
    MISALIGN_A_BOX,
    COPY_PAST_SHARED_MEMORY,
    ANNOUNCE_TOO_MANY_BYTES,
    ANNOUNCE_TOO_FEW_BYTES,
    AWAIT_THE_WRONG_PHASE,
    FORGET_THE_FENCE,
    DIFFER_IN_DESCRIPTOR,
    DESCRIBE_PAST_SHARED_MEMORY,
    TRANSPOSE_INTEGERS,
    OVERWRITE_A_FACTOR,
    READ_THE_SUMS_EARLY,
    ABANDON_A_PRODUCT,
    END_BEFORE_THE_OTHER_BLOCK,

    /* Of store_by_the_engine */
    FORGET_TO_PUBLISH,
    OVERWRITE_A_STORE,
    ABANDON_A_STORE,
};

typedef struct {
    float *numbers; /* one for each thread of a block */
    enum mistake mistake;
    uint64_t map[16] __attribute__((aligned(64)));
} trial;
