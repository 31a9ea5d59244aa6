/* The state hangs on a pthread key. With _Thread_local in a library opened by dlopen, glibc
 * would allocate on first use and abort the process if that failed. */
#include "runtime/thread_state.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_key_t key;
static bool have_key;

static void free_state(void *pointer) {
    thread_state *state = pointer;
    tsri_unmap_arena(&state->scratch);
    free(state);
}

static void create_key(void) { have_key = pthread_key_create(&key, free_state) == 0; }

thread_state *tsri_thread_state(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (!have_key) return NULL;
    thread_state *state = pthread_getspecific(key);
    if (state) return state;
    state = calloc(1, sizeof *state);
    if (state && pthread_setspecific(key, state) == 0) return state;
    free(state);
    return NULL;
}
