#pragma once

/* Runs `tessera bench` on the arguments from "bench" on, and returns the exit status. */
int run_bench(int count, char **arguments);
