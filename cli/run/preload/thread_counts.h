/* The thread counts of the libraries that Tessera displaces. */
#pragma once

/* From now on, follows the count of the library in which `caller` would have found `symbol`. */
void follow_thread_counts(const void *caller, const char *symbol);

/* Tessera calls this before it shares out a job. It gives the least count that the program has set
 * in any of those libraries, or 0 if they all have the counts that they started with. */
__attribute__((visibility("default"))) int tessera_run_displaced_threads(void);
