#include "environment.h"

#include "message.h"
#include "run.h"
#include "tally.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRELOADED "libtessera_run.so"

/* The loader splits LD_PRELOAD at the first two, and expands names after the third. */
static const char unquotable[] = " :$";

PRINTF_LIKE(1) static char *text_of(const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    if (vasprintf(&text, format, values) < 0) fail(EXIT_CANNOT_PREPARE, "out of memory");
    va_end(values);
    return text;
}

static char *resolved(const char *path) {
    char *real = realpath(path, NULL);
    if (!real) fail(EXIT_CANNOT_PREPARE, "cannot find %s: %s", path, strerror(errno));
    return real;
}

/* The folder of the preloaded library, in an installation or else in a build tree. */
static char *find_folder(void) {
    char *commands = resolved("/proc/self/exe");
    *strrchr(commands, '/') = '\0';
    char *path = text_of("%s/%s/tessera/" PRELOADED, commands, LIBDIR_FROM_BINDIR);
    char *built = text_of("%s/../lib/tessera/" PRELOADED, commands);
    char *folder = resolved(access(path, F_OK) != 0 && access(built, F_OK) == 0 ? built : path);
    *strrchr(folder, '/') = '\0';
    char *tessera = text_of("%s/../" TESSERA_SONAME, folder);
    free(resolved(tessera));
    free(tessera);
    free(built);
    free(path);
    free(commands);
    return folder;
}

/* A link to the folder that LD_PRELOAD can hold. It stays, because the command may leave processes
 * behind, and later runs use it again. */
static char *link_to(const char *folder) {
    const char *temporary = getenv("TMPDIR");
    if (!temporary || *temporary != '/' || strpbrk(temporary, unquotable)) temporary = "/tmp";
    char *links = text_of("%s/tessera-run-%u", temporary, geteuid());
    struct stat found;
    if ((mkdir(links, 0755) != 0 && errno != EEXIST) || lstat(links, &found) != 0)
        fail(EXIT_CANNOT_PREPARE, "cannot make %s: %s", links, strerror(errno));
    if (!S_ISDIR(found.st_mode) || found.st_uid != geteuid() || found.st_mode & (S_IWGRP | S_IWOTH))
        fail(EXIT_CANNOT_PREPARE, "%s must be a folder that only you can write to", links);

    /* The link is named by a hash of the folder, with the prime of the 64-bit FNV hash. */
    uint64_t hash = 0;
    for (const char *c = folder; *c; c++) hash = (hash ^ (unsigned char)*c) * 0x100000001B3;
    char *link = text_of("%s/%016" PRIx64, links, hash);
    if (symlink(folder, link) != 0 && errno != EEXIST)
        fail(EXIT_CANNOT_PREPARE, "cannot make %s: %s", link, strerror(errno));
    char *target = resolved(link);
    if (strcmp(target, folder) != 0)
        fail(EXIT_CANNOT_PREPARE, "%s should be a link to %s; remove it", link, folder);
    free(target);
    free(links);
    return link;
}

/* Takes over the value. */
static void set_variable(const char *name, char *value) {
    if (setenv(name, value, 1) != 0) fail(EXIT_CANNOT_PREPARE, "out of memory");
    free(value);
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

/* Ours goes first, to come before any other BLAS. That of an outer `tessera run` is dropped. */
static void preload_from(const char *folder) {
    char *list = text_of("%s/" PRELOADED, folder);
    char *others = text_of("%s", variable("LD_PRELOAD"));
    for (char *other = strtok(others, " :"); other; other = strtok(NULL, " :")) {
        if (strcmp(basename(other), PRELOADED) == 0) continue;
        char *longer = text_of("%s:%s", list, other);
        free(list);
        list = longer;
    }
    free(others);
    set_variable("LD_PRELOAD", list);
}

void prepare_environment(int segment, uint64_t stamp) {
    char *folder = find_folder();
    char *link = strpbrk(folder, unquotable) ? link_to(folder) : NULL;
    preload_from(link ? link : folder);
    free(link);
    free(folder);
    set_variable(TALLY_VARIABLE,
                 text_of("%d:%" PRIu64 " %s", segment, stamp, variable(TALLY_VARIABLE)));
    /* OpenBLAS still runs parts of LAPACK. Its idle threads would then spin for 2^28 cycles, on the
     * cores that Tessera's need. 2^20 is about as long as Tessera's own spin. */
    setenv("OPENBLAS_THREAD_TIMEOUT", "20", 0);
    /* BLIS would start with one thread, and a program that then asks for one would go unseen. */
    if (!getenv("BLIS_NUM_THREADS") && !getenv("OMP_NUM_THREADS"))
        set_variable("BLIS_NUM_THREADS", text_of("%ld", sysconf(_SC_NPROCESSORS_ONLN)));
}
