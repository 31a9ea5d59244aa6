#include "kernel/elements/kernels.h"
#include "simd/pieces.h"

static void fence(void) { v_stream_fence(); }

#define KERNELS(_) _(combine) _(combine_transposed) _(stage)
KERNEL_TABLE(element_kernels, KERNELS, .fence = fence);
