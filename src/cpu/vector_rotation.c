#include "core/rotations.h"
#include "cpu/vector.h"

tsr_status cpu_set_up_rotation(tsr_handle h, const rotation_setup *g) {
    (void)h;
    find_rotation((real *)g->a, (real *)g->b, g->c, (real *)g->s);
    return TSR_SUCCESS;
}

#if !IS_COMPLEX
tsr_status cpu_set_up_transform(tsr_handle h, const transform_setup *g) {
    (void)h;
    find_transform(g);
    return TSR_SUCCESS;
}
#endif
