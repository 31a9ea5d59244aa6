/* symm with few columns. */
#include "cuda/matmul/matmul.h"

bool goes_by_mirrors(const visit *v, const matmul_arguments *m) {
    (void)v, (void)m;
    return false;
}

void queue_mirrors(visit *v, const matmul_arguments *m) { (void)v, (void)m; }
