/* Batches of factorisations on the GPU. */
#pragma once

#include "cuda/typed.h"

EACH_OPTIONAL_OPERATION(OPERATION_PROTOTYPE, cuda)
