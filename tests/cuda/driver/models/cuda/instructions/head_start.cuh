/* The model of src/cuda/instructions/head_start.cuh. Kernels here never overlap. */
#pragma once

#include "launches.cuh"

#define KERNEL_WITH_HEAD_START SHAPED_KERNEL

DEVICE void end_head_start(void) {}
