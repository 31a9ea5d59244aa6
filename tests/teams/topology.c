#include "topology.h"

#include "replay.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int __wrap_open(const char *path, int flags, ...), __real_open(const char *path, int flags, ...);
long __wrap_sysconf(int name), __real_sysconf(int name);
int __wrap_sched_getcpu(void);

static int users_of_l2, users_of_l3;

void fake_topology(int processors_per_l2, int processors_per_l3) {
    users_of_l2 = processors_per_l2;
    users_of_l3 = processors_per_l3;
}

/* A pipe that reads as a list of these processors, in both of the forms that Linux uses. */
static int open_list(int first, int count) {
    int ends[2];
    if (pipe(ends) != 0) abort();
    if (count == 1)
        dprintf(ends[1], "%d\n", first);
    else
        dprintf(ends[1], "%d,%d-%d\n", first, first + 1, first + count - 1);
    close(ends[1]);
    return ends[0];
}

/* The library opens files only to read them, so there is no third argument. */
int __wrap_open(const char *path, int flags, ...) {
    static const char folder[] = "/sys/devices/system/cpu/cpu";
    if (strncmp(path, folder, strlen(folder)) != 0) return __real_open(path, flags);
    int processor = (int)strtol(path + strlen(folder), NULL, 10);
    int users = strstr(path, "/cache/index2/shared_cpu_list") ? users_of_l2 : users_of_l3;
    return open_list(processor / users * users, users);
}

long __wrap_sysconf(int name) {
    if (name == _SC_LEVEL2_CACHE_SIZE) return 1 << 20;
    return name == _SC_NPROCESSORS_ONLN ? MOST_CORES : __real_sysconf(name);
}

int __wrap_sched_getcpu(void) {
    static atomic_int threads_seen;
    static _Thread_local int processor = -1;
    if (processor < 0) processor = threads_seen++ % MOST_CORES;
    return processor;
}
