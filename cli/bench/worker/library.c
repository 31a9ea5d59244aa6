#include "library.h"

#include "bench/gpu/device.h"
#include "worker.h"

#include <assert.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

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

void configure_libraries(int threads) {
    require_success(tsr_set_num_threads(NULL, threads));
    require_success(tsr_set_log(NULL, 0));
    for (size_t i = 0; i < sizeof thread_counts / sizeof *thread_counts; i++)
        setenv(thread_counts[i], label_of("%d", threads).text, 1);
    for (size_t i = 0; i < sizeof handicaps / sizeof *handicaps; i++) unsetenv(handicaps[i]);
    /* By default, MKL returns a complex value through a hidden first argument. */
    setenv("MKL_INTERFACE_LAYER", "GNU,LP64", 1);
}

static void start_cublas(struct library *cublas) {
    cublas_create *create = (cublas_create *)dlsym(cublas->module, "cublasCreate_v2");
    cublas->status_string = (cublas_status_string *)dlsym(cublas->module, "cublasGetStatusString");
    cublas->set_pointer_mode =
        (cublas_set_pointer_mode *)dlsym(cublas->module, "cublasSetPointerMode_v2");
    if (!create || !cublas->status_string || !cublas->set_pointer_mode)
        give_up(OUTCOME_MISSING, "it is not cuBLAS 12 or later");
    int status = create(&cublas->handle);
    if (status) give_up(OUTCOME_MISSING, "cublasCreate: %s", cublas->status_string(status));
}

/* A peer on the CPU has its process to itself, but several may share a GPU's. */
static void load_peer(struct library *peer, const char *name) {
    peer->name = name;
    peer->module = dlopen(name, RTLD_NOW | (has_device() ? RTLD_LOCAL : RTLD_GLOBAL));
    struct link_map *map;
    if (!peer->module || dlinfo(peer->module, RTLD_DI_LINKMAP, &map) != 0)
        give_up(OUTCOME_MISSING, "%s", dlerror());
    if (!realpath(map->l_name, peer->path))
        snprintf(peer->path, sizeof peer->path, "%s", map->l_name);
    if (has_device()) start_cublas(peer);
}

const struct library *open_library(const char *name) {
    static struct library tessera;
    static struct library peers[MAX_PEERS];
    static int count;
    if (!name) {
        tessera.handle = device.handle;
        return &tessera;
    }
    for (int i = 0; i < count; i++)
        if (strcmp(peers[i].name, name) == 0) return &peers[i];
    assert(count < MAX_PEERS);
    load_peer(&peers[count], name);
    return &peers[count++];
}

void give_up_on_status(const struct library *library, const char *symbol, int status) {
    if (!library->module) give_up(OUTCOME_FAILED, "%s", tsr_last_error());
    give_up(OUTCOME_FAILED, "%s: %s", symbol, library->status_string(status));
}

void set_pointer_mode(const struct library *library, tsr_pointer_mode mode) {
    int status = library->module ? library->set_pointer_mode(library->handle, mode)
                                 : (int)tsr_set_pointer_mode(library->handle, mode);
    if (status) give_up_on_status(library, "cublasSetPointerMode_v2", status);
}
