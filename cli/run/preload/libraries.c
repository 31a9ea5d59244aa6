#include "libraries.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *tessera;
static const void *own_base, *tessera_base;

static Dl_info holder_of(const void *address) {
    Dl_info holder;
    return dladdr(address, &holder) ? holder : (Dl_info){.dli_fname = ""};
}

/* Tessera stays out of the global scope. There its xerbla_ would hide those of libraries that are
 * opened later, such as NumPy's, from LAPACK. */
void open_tessera(void) {
    Dl_info self = holder_of(&tessera);
    own_base = self.dli_fbase;
    char path[PATH_MAX + sizeof "/../" TESSERA_SONAME];
    snprintf(path, PATH_MAX, "%s", self.dli_fname);
    char *name = strrchr(path, '/');
    name = name ? name + 1 : path;
    snprintf(name, sizeof path - (name - path), "../" TESSERA_SONAME);
    tessera = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (tessera)
        tessera_base = holder_of(find_in_tessera("tsr_version")).dli_fbase;
    else
        dprintf(STDERR_FILENO, "tessera: %s\n", dlerror());
}

void *find_in_tessera(const char *symbol) { return tessera ? dlsym(tessera, symbol) : NULL; }

bool is_in_tessera(const void *address) {
    return tessera && holder_of(address).dli_fbase == tessera_base;
}

/* Looks in a library that is loaded, and in those that it needs. */
static void *find_under(const char *file, const char *symbol) {
    void *library = *file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library) return NULL;
    void *definition = dlsym(library, symbol);
    dlclose(library);
    return definition;
}

static void consider(struct displaced *found, void *definition) {
    if (!definition || found->count == sizeof found->definitions / sizeof(void *)) return;
    for (int i = 0; i < found->count; i++)
        if (found->definitions[i] == definition) return;
    const void *base = holder_of(definition).dli_fbase;
    if (base != own_base && base != tessera_base) found->definitions[found->count++] = definition;
}

/* The names are only collected here: the loader's lock forbids dlopen. */
static int write_name(struct dl_phdr_info *library, size_t size, void *names) {
    (void)size;
    fwrite(library->dlpi_name, 1, strlen(library->dlpi_name) + 1, names);
    return 0;
}

static void consider_every_library(struct displaced *found, const char *symbol) {
    char *names = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&names, &length);
    if (!stream) return;
    dl_iterate_phdr(write_name, stream);
    fclose(stream);
    for (size_t i = 0; names && i < length; i += strlen(names + i) + 1)
        consider(found, find_under(names + i, symbol));
    free(names);
}

struct displaced find_displaced(const void *caller, const char *symbol) {
    struct displaced found = {0};
    consider(&found, dlsym(RTLD_NEXT, symbol));
    if (found.count == 0) consider(&found, find_under(holder_of(caller).dli_fname, symbol));
    if (found.count == 0) consider_every_library(&found, symbol);
    dlerror(); /* the program must not find our failed searches there */
    return found;
}

void *find_beside(const void *address, const char *symbol) {
    void *definition = find_under(holder_of(address).dli_fname, symbol);
    dlerror();
    return definition;
}

bool is_in_a_cblas(const void *address) {
    void *routine = find_beside(address, "cblas_dgemm");
    return routine && holder_of(routine).dli_fbase == holder_of(address).dli_fbase;
}

void keep_loaded(const void *address) {
    if (!dlopen(holder_of(address).dli_fname, RTLD_LAZY | RTLD_NOLOAD)) dlerror();
}
