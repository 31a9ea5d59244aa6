#include "cpu/cpu.h"

#include "runtime/status.h"

tsr_status cpu_solve_vector(tsr_handle h, const vector_solve *p) {
    (void)h;
    return tsri_fail(TSR_NOT_SUPPORTED, p->routine, "no entrance leads here yet");
}
