#include "sites.h"

#include "conventions.h"
#include "libraries.h"
#include "record.h"
#include "routines.h"
#include "thread_counts.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct site *_Atomic site_lists[LIST_MASK + 1];

static void start_once(void) {
    open_tallies();
    open_tessera();
}

/* Before the program can change its environment, user or root. Another library's constructor may
 * call the BLAS earlier still. */
__attribute__((constructor)) static void start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int callers_errno = errno;
    pthread_once(&once, start_once);
    errno = callers_errno;
}

/* Tessera's errors go to a program's own cblas_xerbla, but not to another BLAS's: OpenBLAS's exits,
 * and MKL's has other arguments. Returns the one to call, or null for Tessera's. */
static void *other_handler(const void *caller, const char *symbol) {
    void *handler = find_displaced(caller, symbol).definitions[0];
    return handler && is_in_tessera(caller) && is_in_a_cblas(handler) ? NULL : handler;
}

static void choose_target(struct site *site, const void *caller, const struct spelling *spelling) {
    const struct blas_routine *routine = &blas_routines[site->routine];
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s%s", spelling->prefix, routine->name, spelling->suffix);
    site->cblas = spelling->interface == IN_CBLAS;
    bool is_handler = strcmp(routine->name, "xerbla") == 0;
    site->wide = spelling->width == WIDTH_WIDE ||
                 (spelling->width == WIDTH_EITHER && !is_handler && expects_wide_integers(caller));
    char ours[64];
    snprintf(ours, sizeof ours, "%s%s%s%s", site->cblas ? "cblas_" : "", routine->name,
             site->wide ? "_64" : "", site->cblas ? "" : "_");
    site->target = find_in_tessera(ours);

    void *other = NULL;
    if (!site->target)
        other = find_displaced(caller, symbol).definitions[0];
    else if (is_handler)
        other = other_handler(caller, symbol);
    else if (routine->result == GIVES_COMPLEX && !site->cblas)
        other = with_hidden_result(caller, symbol);

    if (other) {
        keep_loaded(other);
        site->jump = other;
    } else if (site->target) {
        site->jump = is_handler ? site->target : recording_jump(site);
        if (!is_handler) follow_thread_counts(caller, symbol);
    } else {
        dprintf(STDERR_FILENO, "tessera: no library has %s\n", symbol);
        _exit(127); /* as the loader would have */
    }
}

/* No lock is held, so a fork is safe. Two threads may both add a site, and agree. */
const struct site *add_site(uint64_t key, const void *return_address) {
    static _Thread_local struct site spare; /* serves one call when there is no memory */
    int callers_errno = errno;
    start();
    int symbol = (int)(key % (1 << SYMBOL_BITS));
    struct site chosen = {.key = key, .routine = symbol / SPELLING_COUNT};
    choose_target(&chosen, return_address, &spellings[symbol % SPELLING_COUNT]);

    struct site *site = malloc(sizeof *site);
    errno = callers_errno;
    if (!site) {
        spare = chosen;
        return &spare;
    }
    *site = chosen;
    struct site *_Atomic *list = &site_lists[(uintptr_t)return_address & LIST_MASK];
    while (!atomic_compare_exchange_weak(list, &site->next, site)) {
    }
    return site;
}
