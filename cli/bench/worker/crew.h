/* Threads for the yardsticks and the loops over a peer, apart from the library's so that they
 * cannot share its faults. They never sleep, which keeps a hand-over under a microsecond; their
 * process is stopped whenever something else is timed. */
#pragma once

#include <stdbool.h>

typedef void crew_job(const void *context, int member, int members);

/* The caller is member 0. Call it once in a process; false if a thread cannot be had. */
bool start_crew(int members);
int crew_size(void);
/* Runs the job on every member and waits for them all. */
void run_on_crew(crew_job *job, const void *context);
