#ifndef CLI_BENCH_H
#define CLI_BENCH_H

/* Runs `tessera bench` on the arguments after its name, and returns the exit status. */
int run_bench(int count, char **arguments);

#endif
