#include "cpu/cpu.h"

#include "runtime/status.h"

tsr_status cpu_update_rank(tsr_handle h, const rank_update *p) {
    (void)h;
    return tsri_fail(TSR_NOT_SUPPORTED, p->routine, "no entrance leads here yet");
}
