/* The state hangs on a pthread key. With _Thread_local in a library opened by dlopen, glibc
 * would allocate on first use and abort the process if that failed. */
#include "runtime/thread_state.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    SMALL_SCRATCH = 128 << 10, /* one size for all small requests, so that they map once */
    HUGE_PAGE = 2 << 20,
    MOST_SCRATCH_KEPT = 16 << 20, /* per area; that of a result is always small */
};

static pthread_key_t key;
static bool have_key;

static void unmap(struct scratch *scratch) {
    if (scratch->start) munmap(scratch->start, scratch->bytes);
    *scratch = (struct scratch){0};
}

static void free_state(void *pointer) {
    thread_state *state = pointer;
    for (int area = 0; area < SCRATCH_AREAS; area++) unmap(&state->scratch[area]);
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

static char *map(size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* On a huge page a packed block spreads evenly over the sets of the L2 cache. */
static char *map_huge_pages(size_t bytes) {
    char *start = map(bytes + HUGE_PAGE);
    if (!start) return NULL;
    size_t lead = -(uintptr_t)start % HUGE_PAGE;
    if (lead) munmap(start, lead);
    munmap(start + lead + bytes, HUGE_PAGE - lead);
    madvise(start + lead, bytes, MADV_HUGEPAGE);
    return start + lead;
}

void *tsri_scratch(scratch_area area, size_t bytes) {
    thread_state *state = tsri_thread_state();
    if (!state) return NULL;
    struct scratch *scratch = &state->scratch[area];
    if (scratch->start && bytes <= scratch->bytes) return scratch->start;
    unmap(scratch);
    bool small = bytes <= SMALL_SCRATCH;
    scratch->bytes = small ? SMALL_SCRATCH : (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    scratch->start = small ? map(scratch->bytes) : map_huge_pages(scratch->bytes);
    return scratch->start;
}

void tsri_scratch_done(scratch_area area) {
    thread_state *state = tsri_thread_state();
    if (state && state->scratch[area].bytes > MOST_SCRATCH_KEPT) unmap(&state->scratch[area]);
}
