/* The command line of tessera bench. */
#pragma once

#include <stdbool.h>

enum { MAX_PEERS = 8, DEFAULT_ROUNDS = 3, DEFAULT_SEED = 1, DEFAULT_CASES = 500 };
#define DEFAULT_SECONDS 0.02
#define SWEEP_SECONDS 0.01

/* What a sweep draws from, and how --routines and the JSON spell that. */
enum routine_set { ALL_ROUTINES, BLAS_ROUTINES, LAPACK_ROUTINES, ROUTINE_SETS };
extern const char *const routine_set_names[ROUTINE_SETS];

struct options {
    const char *peers[MAX_PEERS];
    int peer_count;
    const char *python; /* null if none was named */
    const char *save;   /* a file for the JSON, or null */
    bool on_gpu;
    int gpu_number;
    int threads;
    int rounds;
    double seconds;
    bool sweep;
    int seed, case_count; /* of the sweep */
    enum routine_set routines;
    bool list, json, help;
    char **words; /* the arguments that are not options: they say what to run */
    int word_count;
};

/* The first argument is "bench", and the words are gathered after it. Fails on a bad option. */
struct options parse_bench_options(int count, char **arguments);
