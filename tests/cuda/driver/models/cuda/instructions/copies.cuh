/* The model of src/cuda/instructions/copies.cuh, which is in ../../../copies.c. */
#pragma once

#include "launches.cuh"

void start_copy(int bytes, void *to, const void *from, int held, const char *place);
#define copy_async(bytes, to, from) start_copy(bytes, to, from, bytes, HERE)
#define copy_async_padded(bytes, to, from, held) start_copy(bytes, to, from, held, HERE)
#define copy_async_if(wanted, bytes, to, from) ((wanted) ? copy_async(bytes, to, from) : (void)0)

void commit_copies(void);
void await_copies(int pending);
