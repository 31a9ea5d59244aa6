#include "runtime/workspace.h"

#include "runtime/machine.h"

#include <assert.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

static char *reserve; /* null only if even its addresses could not be had */
static size_t used;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* A private mapping, or a static array, would count against every program's limit on its data,
 * though nearly none ever touches it. A shared one takes only addresses until it is used. */
static void map_reserve(void) {
    int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | (reserve ? MAP_FIXED : 0);
    void *start = mmap(reserve, RESERVE_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    reserve = start == MAP_FAILED ? NULL : start;
}

/* A forked child must not share its parent's reserve, and whichever thread held that is gone. */
static void renew_reserve(void) {
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    used = 0;
    map_reserve();
}

__attribute__((constructor)) static void prepare_reserve(void) {
    if (!reserve) map_reserve();
    pthread_atfork(NULL, NULL, renew_reserve);
}

/* A process that had no room for the reserve when it loaded the library can only wait for some. */
static void wait_for_reserve(void) {
    enum { PAUSE_NS = 10000000 };
    for (map_reserve(); !reserve; map_reserve())
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
}

workspace tsri_take_workspace(execution *e, size_t bytes) {
    workspace held = {.start = take_scratch(e, bytes), .team = e->team, .size = e->size};
    if (held.start) return held;

    pthread_mutex_lock(&lock);
    if (!reserve) wait_for_reserve();
    assert(bytes <= RESERVE_BYTES - used);
    held.start = reserve + used;
    held.is_reserved = true;
    used += (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    e->team = NULL;
    e->size = 1;
    return held;
}

void tsri_release_workspace(execution *e, const workspace *held) {
    if (!held->is_reserved) {
        release_scratch(e, held->start);
        return;
    }
    e->team = held->team;
    e->size = held->size;
    used = (char *)held->start - reserve;
    pthread_mutex_unlock(&lock);
}
