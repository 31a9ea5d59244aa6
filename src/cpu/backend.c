/* The CPU's table, and the two operations that need neither kernels nor tasks. */
#include "core/rotations.h"
#include "cpu/cpu.h"

const backend cpu_backend = {EACH_OPERATION(OPERATION_ENTRY, cpu)};

tsr_status cpu_set_up_rotation(execution *e, const rotation_setup *g) {
    (void)e;
    find_rotation((real *)g->a, (real *)g->b, g->c, (real *)g->s);
    return TSR_SUCCESS;
}

tsr_status cpu_set_up_transform(execution *e, const transform_setup *g) {
    (void)e;
    BY_DOMAIN(find_transform(g), (void)g); /* only real types have rotmg */
    return TSR_SUCCESS;
}
