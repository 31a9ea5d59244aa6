/* The operands and the costs of a case of LAPACK. Its A, B and C are the problem's a, input and
 * output, whichever of them the routine writes. */
#pragma once

#include "problem.h"

/* A check works in so many vectors of sums, each as long as the longest side of any operand. */
enum { PROBE_VECTORS = 4 };
int64_t longest_side(const struct problem *problem);

/* The part of derive_shape that is LAPACK's. Returns the number of multiply-adds. */
double shape_lapack(struct problem *problem);
/* The same of count_bytes. */
void count_lapack_bytes(struct problem *problem);

/* Says why LAPACK would refuse these sizes, or returns null. */
const char *fault_of_sizes(const struct problem *problem);

/* Whether the routine writes to the array with this code. */
bool overwrites(const struct problem *problem, char array);

/* Whether A holds reflectors when the call starts. */
bool is_given_reflectors(const struct problem *problem);

/* A as it is given. An LU factorisation of a band has room above it for the diagonals of U. */
struct matrix given_matrix(const struct problem *problem);
