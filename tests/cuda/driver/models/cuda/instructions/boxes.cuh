/* The model of src/cuda/instructions/boxes.cuh, which is in ../../../boxes.c. */
#pragma once

#include "launches.cuh"

#define PAIRED_KERNEL(name, type, threads) KERNEL_OF_BLOCKS(name, type, threads, true)

/* The device need not choose lane 0. */
#define is_elected() (warp_meet(HERE), threadIdx.x % 32 == 5)

#define sync_pair() pair_barrier(HERE)

void prefetch_map(const void *map);

void make_mbarrier_at(uint64_t *barrier, int arrivals, const char *place);
#define make_mbarrier(...) make_mbarrier_at(__VA_ARGS__, HERE)

void arrive_at(uint64_t *barrier, int block, int bytes, const char *place);
#define arrive_expecting(barrier, bytes) arrive_at(barrier, block_in_pair(), bytes, HERE)
#define arrive_in_block(barrier, block) arrive_at(barrier, block, 0, HERE)

void await_phase_at(uint64_t *barrier, int parity, const char *place);
#define await_phase(...) await_phase_at(__VA_ARGS__, HERE)

void start_box(void *to, const void *map, const int corner[4], uint64_t *barrier, bool to_both,
               const char *place);
#define copy_box(...) start_box(__VA_ARGS__, HERE)

void publish_to_engine(void);
void start_store(const void *map, const int corner[4], const void *from, const char *place);
#define store_box(...) start_store(__VA_ARGS__, HERE)
void await_stores(int pending);
