/* A model of setmaxnreg. The stand-in counts no registers, so it only checks the call. */
#include "models/cuda/instructions/register_limits.cuh"
#include "internal.h"

void warp_limit_registers(int limit, const char *place) {
    require_hopper(place);
    if (limit < 24 || limit > 256 || limit % 8)
        device_fault("the limit at %s is %d registers, must be a multiple of 8 from 24 to 256",
                     place, limit);
    warp_meet(place);
}
