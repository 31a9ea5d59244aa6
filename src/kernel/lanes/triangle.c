/* The solves of triangle.h, for an order that is not fixed. */
#include "kernel/lanes/triangle.h"

void PER_ISA(solve_any_bundles)(const bundle_triangle *t, bundle *b, int64_t ld, int64_t sides) {
    WITH_CONSTANT(sides, ABREAST, substitute, *t, b, ld);
}
