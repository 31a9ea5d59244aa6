/* The calls that set a count cannot be taken over: they have dozens of spellings, and threadpoolctl
 * looks them up with dlsym. So each library is asked for its count, and that is compared with the
 * one that it started with. The program may have set it before we met the library, so the starting
 * count is worked out as the library itself did. */
#include "thread_counts.h"

#include "libraries.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct library {
    struct library *next;
    const void *base; /* the address at which it is loaded */
    void *getter;
    int (*count_of)(const struct library *library); /* null if it has no count */
    int starting_count;
} library;

static library *_Atomic libraries;

static int least(int a, int b) { return a < b ? a : b; }

/* The first of these variables that holds a count. Their list ends with a null. */
static int count_in_variables(const char *const *names, int otherwise) {
    for (; *names; names++) {
        const char *text = getenv(*names);
        long count = text ? strtol(text, NULL, 10) : 0;
        if (count > 0) return count < INT_MAX ? (int)count : INT_MAX;
    }
    return otherwise;
}

#define VARIABLES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* ---- OpenBLAS, and Tessera's own libblas.so.3, which has its calls ---- */

static int openblas_count(const library *l) { return ((int (*)(void))l->getter)(); }

typedef struct {
    const char *prefix, *suffix;
} affixes;

static void *find_openblas_call(const void *routine, affixes a, const char *name) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%sopenblas_%s%s", a.prefix, name, a.suffix);
    return find_beside(routine, symbol);
}

/* A build without threads names no most. */
static int most_threads_in(const char *configuration) {
    const char *most = strstr(configuration, "MAX_THREADS=");
    return most ? (int)strtol(most + strlen("MAX_THREADS="), NULL, 10) : 1;
}

static bool find_openblas(const void *routine, library *l) {
    static const affixes spellings[] = {
        {"", ""}, {"", "64_"}, {"", "_64"}, {"scipy_", ""}, {"scipy_", "64_"}};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        l->getter = find_openblas_call(routine, spellings[i], "get_num_threads");
        if (!l->getter) continue;
        int (*processors)(void) = find_openblas_call(routine, spellings[i], "get_num_procs");
        char *(*configuration)(void) = find_openblas_call(routine, spellings[i], "get_config");
        int count = count_in_variables(
            VARIABLES("OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"), INT_MAX);
        if (processors) count = least(count, processors());
        if (configuration) count = least(count, most_threads_in(configuration()));
        if (find_beside(routine, "tsr_version"))
            count = count_in_variables(VARIABLES("TESSERA_NUM_THREADS"), count);
        l->count_of = openblas_count;
        l->starting_count = count;
        return true;
    }
    return false;
}

/* ---- MKL ---- */

/* This count heeds the calls for the process, for the BLAS and for the calling thread. */
static int mkl_count(const library *l) {
    enum { BLAS_DOMAIN = 1 };
    return ((int (*)(int))l->getter)(BLAS_DOMAIN);
}

/* MKL's sequential layer answers 1 whatever is asked of it. */
static bool is_sequential(const library *l, int (*set_for_this_thread)(int)) {
    int callers_count = set_for_this_thread(2);
    bool sequential = mkl_count(l) == 1;
    set_for_this_thread(callers_count);
    return sequential;
}

/* MKL starts with a thread for each core, which cannot be told from a count that was set. Where the
 * processors are more than the cores, it is therefore followed, unless Tessera has a variable. */
static bool find_mkl(const void *routine, library *l) {
    l->getter = find_beside(routine, "MKL_Domain_Get_Max_Threads");
    int (*set_for_this_thread)(int) = find_beside(routine, "MKL_Set_Num_Threads_Local");
    if (!l->getter || !set_for_this_thread || is_sequential(l, set_for_this_thread)) return false;
    int processors = (int)sysconf(_SC_NPROCESSORS_ONLN);
    int count = count_in_variables(VARIABLES("MKL_NUM_THREADS", "OMP_NUM_THREADS"), processors);
    if (getenv("TESSERA_NUM_THREADS") && mkl_count(l) > 1) count = mkl_count(l);
    l->count_of = mkl_count;
    l->starting_count = least(count, processors);
    return true;
}

/* ---- BLIS ---- */

/* The result is as wide as BLIS's integers, and its lower half will do. It is -1 if it is unset. */
static int blis_count(const library *l) {
    int count = ((int (*)(void))l->getter)();
    return count > 0 ? count : 1;
}

static bool find_blis(const void *routine, library *l) {
    l->getter = find_beside(routine, "bli_thread_get_num_threads");
    int (*has_threads)(void) = find_beside(routine, "bli_info_get_enable_threading");
    if (!l->getter || !has_threads || !has_threads()) return false;
    l->count_of = blis_count;
    l->starting_count = count_in_variables(VARIABLES("BLIS_NUM_THREADS", "OMP_NUM_THREADS"), 1);
    return true;
}

/* ---- All of them ---- */

/* No lock is held, so a fork is safe. Two threads may both add a library, and agree. */
static void follow_library_of(const void *routine) {
    Dl_info holder;
    if (!dladdr(routine, &holder)) return;
    for (const library *l = libraries; l; l = l->next)
        if (l->base == holder.dli_fbase) return;
    library *l = calloc(1, sizeof *l);
    if (!l) return;
    l->base = holder.dli_fbase;
    if (find_openblas(routine, l) || find_mkl(routine, l) || find_blis(routine, l))
        keep_loaded(l->getter);
    while (!atomic_compare_exchange_weak(&libraries, &l->next, l)) {
    }
}

void follow_thread_counts(const void *caller, const char *symbol) {
    struct displaced found = find_displaced(caller, symbol);
    for (int i = 0; i < found.count; i++) follow_library_of(found.definitions[i]);
}

/* If the displaced library is another copy of Tessera, asking it comes back here. */
int tessera_run_displaced_threads(void) {
    static _Thread_local bool asking;
    if (asking) return 0;
    asking = true;
    int fewest = 0;
    for (const library *l = libraries; l; l = l->next) {
        int count = l->count_of ? l->count_of(l) : 0;
        if (count > 0 && count != l->starting_count) fewest = fewest ? least(fewest, count) : count;
    }
    asking = false;
    return fewest;
}
