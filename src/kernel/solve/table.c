#include "kernel/arithmetic.h"
#include "kernel/solve/kernels.h"

system_kernel PER_ISA(solve_narrow), PER_ISA(solve_slowly);
tiles_kernel PER_ISA(solve_tiles);

const solve_kernels PER_ISA(solve_kernels) = {
    .solve_narrow = PER_ISA(solve_narrow),
    .solve_slowly = PER_ISA(solve_slowly),
    .solve_tiles = PER_ISA(solve_tiles),
};
