/* Threads that come and go, each loading the library, calling it and unloading it again and again.
 * They also race for its very first call.
 *
 *   reloading LIBRARY */
#include "behaviour/process.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tessera.h>

enum { THREADS = 8, GENERATIONS = 4, LOADS = 4, ORDER = 600, WORKERS = 3 };

static float ones[ORDER * ORDER];
static pthread_barrier_t start;

static void *reload(void *path) {
    pthread_barrier_wait(&start);
    for (int load = 0; load < LOADS; load++) {
        void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        REQUIRE(library);
        __typeof__(tsr_ssymv) *ssymv = dlsym(library, "tsr_ssymv");
        float y[ORDER];
        REQUIRE(ssymv &&
                !ssymv(NULL, TSR_LOWER, ORDER, ones, ones, ORDER, ones, 1, &(float){0}, y, 1));
        for (int i = 0; i < ORDER; i++) REQUIRE(y[i] == ORDER);
        REQUIRE(dlclose(library) == 0);
    }
    return NULL;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    setenv("TESSERA_NUM_THREADS", (const char[]){'1' + WORKERS, '\0'}, 1);
    for (int i = 0; i < ORDER * ORDER; i++) ones[i] = 1;
    pthread_barrier_init(&start, NULL, THREADS);
    for (int generation = 0; generation < GENERATIONS; generation++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            REQUIRE(pthread_create(&threads[i], NULL, reload, argv[1]) == 0);
        for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    }
    /* Workers do not pile up. A sanitizer has a thread, and joined ones may linger in /proc. */
    REQUIRE(count_threads() <= 2 + WORKERS + THREADS);
    printf("%d loads\n", GENERATIONS * THREADS * LOADS);
    return EXIT_SUCCESS;
}
