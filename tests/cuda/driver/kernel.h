/* What passes between the stand-in driver and a module of kernels. */
#pragma once

#include "tessera.h"

#include <stdbool.h>

/* A module exports, under each kernel's name, a function that returns this. */
struct kernel {
    const char *name;
    void (*run)(const void *parameter);
    size_t parameter_bytes;
    unsigned threads;
    bool in_pairs; /* blocks 2 i and 2 i + 1 run together */
};

struct coordinate {
    unsigned x;
};
extern struct coordinate threadIdx, blockIdx, blockDim, gridDim;

/* A place is a file and line. All who meet must come from the same one. */
#define PLACE_AT_(line) __FILE__ ":" #line
#define PLACE_AT(line) PLACE_AT_(line)
#define HERE PLACE_AT(__LINE__)

/* Returns whether any thread has voted for it. */
bool block_barrier(bool vote, const char *place);
/* The warps of a crew may come from different places. */
void crew_barrier(int number, int expected, const char *place);
/* For all the threads of a pair of blocks. */
void pair_barrier(const char *place);
/* 0 or 1. It is 0 in a kernel without pairs. */
int block_in_pair(void);
/* Lets other threads run until a condition holds. */
void wait_until(bool (*is_ready)(const void *data), const void *data, const char *place);

/* Waits for the rest of the warp. */
void warp_meet(const char *place);
/* Returns the bits of lane `source`, or this lane's own if there is no such lane. */
uint64_t warp_exchange(unsigned lanes, uint64_t bits, int source, const char *place);
unsigned warp_ballot(unsigned lanes, bool vote, const char *place);

/* No other thread of the launch may claim it too. */
void claim_byte(const void *byte);

float float_of_f16(uint16_t code);
