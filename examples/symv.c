/* y = A x for a symmetric A. After `make`:
 *
 *   cc examples/symv.c -Iinclude build/lib/libtessera.a -lm -pthread -o symv && ./symv */
#include <stdio.h>
#include <tessera.h>

int main(void) {
    /* Column by column. Only the lower half is read, so the zeros could be anything. */
    const double a[] = {2, 1, 4, /**/ 0, 3, 5, /**/ 0, 0, 6};
    const double x[] = {1, 2, 3}, alpha = 1, beta = 0;
    double y[3];

    /* The null handle means the CPU with the default settings. */
    if (tsr_dsymv(NULL, TSR_LOWER, 3, &alpha, a, 3, x, 1, &beta, y, 1) != TSR_SUCCESS) {
        fprintf(stderr, "%s\n", tsr_last_error());
        return 1;
    }
    printf("y = %g %g %g\n", y[0], y[1], y[2]);
    return 0;
}
