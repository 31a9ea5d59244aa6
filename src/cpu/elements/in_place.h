/* imatcopy, which only the standard entrances have, and so only the CPU. */
#pragma once

#include "core/view.h"
#include "runtime/execution.h"

/* C = alpha op(A), where C starts where A does, and beta is 0. Only the elements of those two
 * matrices are touched. */
void copy_in_place(execution *e, const matrix_sum *p) PER_TYPE(copy_in_place);
