#include "cuda/typed.h"

const backend cuda_backend = {EACH_OPERATION(OPERATION_ENTRY, cuda)};
