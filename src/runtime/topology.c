/* Which processors share a cache. Linux has a folder for each cache of each processor, in which
 * shared_cpu_list names its users as in "0-7,64-71". Where that cannot be read, every processor is
 * taken to have an L2 of its own, and all to share one L3. */
#include "runtime/machine.h"

#include "runtime/processors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The folders 0 and 1 are the L1 caches for data and for instructions. */
enum { L2_FOLDER = 2, L3_FOLDER = 3 };

typedef struct {
    int first, count;
} cache_users;

static cache_users parse_users(char *list) {
    cache_users users = {(int)strtol(list, NULL, 10), 0};
    for (char *next = list;; next++) {
        long low = strtol(next, &next, 10);
        long high = *next == '-' ? strtol(next + 1, &next, 10) : low;
        users.count += (int)(high - low + 1);
        if (*next != ',') return users;
    }
}

static cache_users read_users(int processor, int folder) {
    int callers_errno = errno;
    char path[96];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cache/index%d/shared_cpu_list",
             processor, folder);
    char list[256] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool was_read = file >= 0 && read(file, list, sizeof list - 1) > 0;
    if (file >= 0) close(file);
    cache_users users = was_read ? parse_users(list) : (cache_users){0, 1};
    errno = callers_errno;
    return users;
}

/* Threads that race to fill these tables store the same values. In both, 0 means not yet read. */
static atomic_int users_of_an_l2, online_processors;
static atomic_short l3_of_processor[MOST_PROCESSORS];

/* The scheduler gives every L2 cache a thread before it gives any a second one. */
int64_t tsri_share_of_l2(int threads) {
    if (threads == 1) return machine()->l2_bytes;
    if (users_of_an_l2 == 0) {
        online_processors = (int)sysconf(_SC_NPROCESSORS_ONLN);
        users_of_an_l2 = read_users(0, L2_FOLDER).count;
    }
    int users = users_of_an_l2;
    int caches = online_processors > users ? online_processors / users : 1;
    int threads_per_cache = (threads + caches - 1) / caches;
    return machine()->l2_bytes / (threads_per_cache < users ? threads_per_cache : users);
}

int tsri_current_l3(void) {
    int processor = sched_getcpu();
    if (processor < 0 || processor >= MOST_PROCESSORS) return 0;
    if (l3_of_processor[processor] == 0)
        l3_of_processor[processor] = (short)(1 + read_users(processor, L3_FOLDER).first);
    return l3_of_processor[processor];
}
