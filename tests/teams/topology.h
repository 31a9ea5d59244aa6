/* A faked machine with MOST_CORES processors and an L2 cache of 1 MiB. The linker's --wrap puts it
 * in the place of the system's files and answers, and each thread runs on a processor of its own.
 */
#pragma once

/* This must come before the library first looks. */
void fake_topology(int processors_per_l2, int processors_per_l3);
