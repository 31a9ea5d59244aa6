/* The CPU's table for this type, and the two operations that need neither kernels nor tasks. */
#include "core/rotations.h"
#include "cpu/cpu.h"

/* The CPU has every operation, so its table comes from the list of them. */
#define CPU_ENTRY(side, name, ...) .name = side##_##name,
const operations TYPED(cpu_operations) = {EACH_OPERATION(CPU_ENTRY, cpu)};

tsr_status cpu_set_up_rotation(UNUSED execution *e, const rotation_setup *g) {
    find_rotation((real *)g->a, (real *)g->b, g->c, (real *)g->s);
    return TSR_SUCCESS;
}

/* Only the real types have rotmg. */
tsr_status cpu_set_up_transform(UNUSED execution *e, UNUSED const transform_setup *g) {
#if !IS_COMPLEX
    find_transform(g);
#endif
    return TSR_SUCCESS;
}
