/* The command line of tessera bench. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>

enum { MAX_PEERS = 8, DEFAULT_ROUNDS = 3, DEFAULT_SEED = 1, DEFAULT_CASES = 500 };
#define DEFAULT_SECONDS 0.02
#define SWEEP_SECONDS 0.01

struct options {
    const char *peers[MAX_PEERS];
    int peer_count;
    const char *python; /* null if none was named */
    bool on_gpu;
    int gpu_number;
    int threads;
    int rounds;
    double seconds;
    bool sweep;
    int seed, case_count; /* of the sweep */
    bool list, json, help;
    char **words; /* the arguments that are not options: they say what to run */
    int word_count;
};

/* Fails on a bad option. The words are gathered at the front of arguments. */
struct options parse_options(int count, char **arguments);

#endif
