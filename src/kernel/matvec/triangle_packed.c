/* The columns kernel for packed storage. */
#include "kernel/matvec/triangle.h"

void PER_ISA(multiply_packed_columns)(const matrix *a, int64_t m, const scalar *x, int64_t begin,
                                      int64_t end, scalar *sums, scalar *dots) {
    WITH_USE(a, multiply_some, true, a, m, x, (range){begin, end}, sums, dots);
}
