#include "cuda/typed.h"

#define ENTRY(operation) .operation = CUDA(operation),
const backend cuda_backend = {OPERATIONS(ENTRY)};
