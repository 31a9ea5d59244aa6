#include "runtime/workspace.h"

#include "runtime/machine.h"

#include <assert.h>
#include <pthread.h>

static _Alignas(PAGE_BYTES) char reserve[RESERVE_BYTES];
static size_t used;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* Whichever thread held the reserve does not exist in a forked child. */
static void forget_holder(void) {
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    used = 0;
}

__attribute__((constructor)) static void prepare_reserve(void) {
    pthread_atfork(NULL, NULL, forget_holder);
}

workspace tsri_take_workspace(execution *e, size_t bytes) {
    workspace held = {.start = take_scratch(e, bytes), .team = e->team, .size = e->size};
    if (held.start) return held;

    pthread_mutex_lock(&lock);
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
