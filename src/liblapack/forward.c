/* Tessera's routines in liblapack.so.3, whose other routines are netlib's.
 *
 * The routines themselves are in libblas.so.3. A second copy here would have a pool and settings
 * of its own, so each name here only jumps there:
 *
 *     the program --> dsyev_ --> dlarfg_ --> dlarfg_
 *                     netlib's   this file   libblas.so.3
 *
 * The loader cannot be left to make that last step. It would find our own dlarfg_ again, and the
 * libblas.so.3 that it has loaded may be somebody else's. */
#include "lapack_routines.h" /* EACH_ROUTINE, which CMake makes from tessera/lapack.h */

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* ---- The jumps ---- */

/* Every argument is an address or a string's length, and no routine uses more than larfb's 15. So
 * one signature carries them all, and spare words that the routine ignores. The compiler leaves
 * them where they are. */
#define WORDS(type)                                                                                \
    type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k,        \
        type l, type m, type n, type o
typedef void routine(WORDS(void *));

/* As the loader would end a program that calls what no library defines. */
static void give_up(void) {
    (void)fputs("tessera: liblapack.so.3 needs Tessera's libblas.so.3 in its folder\n", stderr);
    _exit(127);
}

#define JUMP(symbol)                                                                               \
    static void *target_##symbol = give_up;                                                        \
    EXPORTED void symbol(WORDS(void *)) { ((routine *)target_##symbol)(WORDS()); }
#define JUMPS(name) JUMP(name##_) JUMP(name##_64_)
EACH_ROUTINE(JUMPS)

/* netlib's handler would stop the program. By the second name, Tessera can tell that this one is
 * not a program's own. */
JUMP(xerbla_)
EXPORTED routine tessera_lapack_xerbla __attribute__((alias("xerbla_")));

#define ROW(symbol) {#symbol, &target_##symbol},
#define ROWS(name) ROW(name##_) ROW(name##_64_)
static const struct {
    const char *symbol;
    void **target;
} jumps[] = {EACH_ROUTINE(ROWS) ROW(xerbla_)};

enum { JUMP_COUNT = sizeof jumps / sizeof *jumps };

/* ---- Where they go ---- */

/* Aims every jump at the library, or none if it lacks a routine, as an older Tessera may. */
static bool aim_at(void *library) {
    void *found[JUMP_COUNT];
    for (int i = 0; i < JUMP_COUNT; i++) {
        found[i] = dlsym(library, jumps[i].symbol);
        if (!found[i]) return false;
    }
    for (int i = 0; i < JUMP_COUNT; i++) *jumps[i].target = found[i];
    return true;
}

/* Takes the library of this name if it is loaded, and is the first Tessera that this file sees.
 * That is the one to which netlib's calls of the BLAS go. */
static bool aim_at_loaded(const char *soname) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) return false;
    void *mark = dlsym(library, "tsr_version");
    if (mark && mark == dlsym(RTLD_DEFAULT, "tsr_version") && aim_at(library)) return true;
    dlclose(library);
    return false;
}

/* Opens the libblas.so.3 in this file's own folder. Debian's alternatives reach this file through
 * links, which lie elsewhere. */
static bool aim_at_neighbour(void) {
    static const char name[] = "/libblas.so.3";
    char path[PATH_MAX + sizeof name];
    Dl_info self;
    if (!dladdr(jumps, &self) || !realpath(self.dli_fname, path)) return false;
    memcpy(strrchr(path, '/'), name, sizeof name);
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    return library && dlsym(library, "tsr_version") && aim_at(library);
}

__attribute__((constructor)) static void find_tessera(void) {
    int callers_errno = errno;
    if (!aim_at_loaded("libblas.so.3") && !aim_at_loaded(TESSERA_SONAME)) aim_at_neighbour();
    dlerror(); /* the program must not find our failed searches there */
    errno = callers_errno;
}
