#include "cpu/cpu.h"

#include "runtime/status.h"

tsr_status cpu_multiply_triangular(tsr_handle h, const triangular_matmul *p) {
    (void)h;
    return tsri_fail(TSR_NOT_SUPPORTED, p->routine, "no entrance leads here yet");
}

tsr_status cpu_solve_matrix(tsr_handle h, const triangular_matmul *p) {
    (void)h;
    return tsri_fail(TSR_NOT_SUPPORTED, p->routine, "no entrance leads here yet");
}
