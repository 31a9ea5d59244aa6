#include "kernel/pivoted_qr/kernels.h"

#define KERNELS(_) _(reflect_batch) _(find_overlaps) _(scan_norms) _(reflect_transposed)
KERNEL_TABLE(pivoted_qr_kernels, KERNELS, .batch_columns = VEC);
