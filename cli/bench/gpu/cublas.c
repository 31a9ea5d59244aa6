#include "cublas.h"

#include "bench/options.h"
#include "bench/peer.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static bool open_cublas(struct cublas *cublas, char text[PATH_MAX]) {
    cublas->library = open_library(cublas->name, RTLD_LOCAL, text);
    if (!cublas->library) return false;
    snprintf(cublas->path, sizeof cublas->path, "%s", text);
    cublas_create *create = (cublas_create *)dlsym(cublas->library, "cublasCreate_v2");
    cublas->status_string = (cublas_status_string *)dlsym(cublas->library, "cublasGetStatusString");
    cublas->set_pointer_mode =
        (cublas_set_pointer_mode *)dlsym(cublas->library, "cublasSetPointerMode_v2");
    if (!create || !cublas->status_string || !cublas->set_pointer_mode) {
        snprintf(text, PATH_MAX, "it is not cuBLAS 12 or later");
        return false;
    }
    int status = create(&cublas->handle);
    if (status) snprintf(text, PATH_MAX, "cublasCreate: %s", cublas->status_string(status));
    return status == 0;
}

const struct cublas *load_cublas(const char *name, char text[PATH_MAX]) {
    static struct cublas loaded[MAX_PEERS];
    static int count;
    for (int i = 0; i < count; i++)
        if (strcmp(loaded[i].name, name) == 0) return &loaded[i];
    loaded[count].name = name;
    return open_cublas(&loaded[count], text) ? &loaded[count++] : NULL;
}

struct label cublas_symbol(const struct routine *routine) {
    struct label symbol;
    snprintf(symbol.text, sizeof symbol.text, "cublas%c%s%s",
             toupper((unsigned char)*routine->name), routine->name + 1,
             routine->operation->formula == GEAM ? "" : "_v2");
    return symbol;
}
