#include "kernel/arithmetic.h"
#include "kernel/rank/kernels.h"

rank_kernel PER_ISA(update_rank);
tiny_rank_kernel PER_ISA(update_singly);

const rank_kernels PER_ISA(rank_kernels) = {
    .update_rank = PER_ISA(update_rank),
    .update_singly = PER_ISA(update_singly),
};
