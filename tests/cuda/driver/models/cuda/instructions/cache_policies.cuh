/* The model of src/cuda/instructions/cache_policies.cuh. The stand-in has no caches. */
#pragma once

#include "copies.cuh"

typedef bool cache_policy;

DEVICE cache_policy policy_for(bool streamed) { return streamed; }

#define copy_async_by_policy(bytes, to, from, held, policy)                                        \
    ((void)(policy), copy_async_padded(bytes, to, from, held))
