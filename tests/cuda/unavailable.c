/* A library that cannot reach a GPU says why, and goes on computing on the CPU.
 *
 *   unavailable STATUS MESSAGE...
 *
 * The status is given by name, and the message in part. Several pairs are alternatives. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tessera.h>

int main(int argc, char **argv) {
    tsr_handle h = NULL;
    const char *status = tsr_status_string(tsr_create_cuda(&h, 0));
    printf("%s; %s\n", status, tsr_last_error());

    const double a = 3;
    double x = 5;
    if (h || tsr_dtrmv(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_NON_UNIT, 1, &a, 1, &x, 1) || x != 15)
        return EXIT_FAILURE;
    for (int i = 1; i + 1 < argc; i += 2)
        if (strcmp(status, argv[i]) == 0 && strstr(tsr_last_error(), argv[i + 1]))
            return EXIT_SUCCESS;
    return EXIT_FAILURE;
}
