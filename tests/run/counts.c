/* A program on a threaded BLAS. It sets that library's count to each argument in turn, or to none
 * for "-", makes a call, and prints how many threads Tessera would use. */
#include "threaded_blas.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void dscal_(const int *n, const double *alpha, double *x, const int *incx);

int main(int argc, char **argv) {
    void *tessera = dlopen("libtessera.so.0", RTLD_NOW | RTLD_NOLOAD);
    int (*get_num_threads)(void *) = tessera ? dlsym(tessera, "tsr_get_num_threads") : NULL;
    if (!get_num_threads) return EXIT_FAILURE;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "-") != 0) set_count((int)strtol(argv[i], NULL, 10));
        dscal_(&(int){1}, &(double){2}, &(double){3}, &(int){1});
        printf("%d\n", get_num_threads(NULL));
    }
}
