#include "peer.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const thread_counts[] = {
    "OMP_NUM_THREADS",  "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS", "TESSERA_NUM_THREADS",
};

/* Settings that would overrule the thread count, or hold a peer below its best. */
static const char *const handicaps[] = {
    "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "MKL_DOMAIN_NUM_THREADS",
    "BLIS_JC_NT",        "BLIS_PC_NT",       "BLIS_IC_NT",
    "BLIS_JR_NT",        "BLIS_IR_NT",       "TESSERA_LOG",
};

static void set_environment(int threads) {
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    for (size_t i = 0; i < sizeof thread_counts / sizeof *thread_counts; i++)
        setenv(thread_counts[i], count, 1);
    for (size_t i = 0; i < sizeof handicaps / sizeof *handicaps; i++) unsetenv(handicaps[i]);
    /* By default, MKL returns a complex value through a hidden first argument. */
    setenv("MKL_INTERFACE_LAYER", "GNU,LP64", 1);
}

void *open_library(const char *name, int visibility, char text[PATH_MAX]) {
    void *peer = dlopen(name, RTLD_NOW | visibility);
    struct link_map *map;
    if (!peer || dlinfo(peer, RTLD_DI_LINKMAP, &map) != 0) {
        snprintf(text, PATH_MAX, "%s", dlerror());
        return NULL;
    }
    if (!realpath(map->l_name, text)) snprintf(text, PATH_MAX, "%s", map->l_name);
    return peer;
}

void *load_peer(const char *name, int threads, char text[PATH_MAX]) {
    set_environment(threads);
    return open_library(name, RTLD_GLOBAL, text);
}

entrance find_in_peer(void *peer, const struct routine *routine) {
    struct label symbol;
    snprintf(symbol.text, sizeof symbol.text, "%s_", routine->name);
    return (entrance)dlsym(peer, symbol.text);
}
