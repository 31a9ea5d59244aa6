/* The model of src/cuda/instructions/guarded_copies.cuh. */
#pragma once

#include "copies.cuh"

#define copy_async_if(wanted, bytes, to, from) ((wanted) ? copy_async(bytes, to, from) : (void)0)
