/* Loops that do nothing but move bytes or multiply, compiled once per vector width. */
#pragma once

#include <stddef.h>

/* Eight of the widest vectors. */
enum { READ_GRAIN = 512 };

/* y = x ^ row 0 ^ row 1 ^ ..., where each is a run of bytes and the rows are pitch apart. */
struct streams {
    const char *x, *rows;
    char *y;
    size_t pitch;
    int row_count;
};

struct loops {
    /* Reads an aligned buffer, whose size is a multiple of READ_GRAIN, over and over. */
    void (*read)(const char *buffer, size_t bytes, long repetitions);
    /* Does steps * flops_per_step single-precision flops, all in registers. */
    void (*multiply)(long steps);
    int flops_per_step;
    /* Does bytes begin to end of the streams; both are multiples of 4. */
    void (*stream)(const struct streams *streams, size_t begin, size_t end);
};

/* The last two exist on x86-64 only, and need AVX with FMA and AVX-512. */
extern const struct loops loops_16, loops_32, loops_64;
