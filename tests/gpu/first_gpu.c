#include "first_gpu.h"

#include "open_gpu.h"
#include "pool.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* When a time limit ends the process, the case that it was in may have a kernel that never ends. */
static void report_stop(int number) {
    static const char stopped[] = "STOPPED in this case:\n";
    if (*repeat_line && (write(STDERR_FILENO, stopped, sizeof stopped - 1) < 0 ||
                         write(STDERR_FILENO, repeat_line, strlen(repeat_line)) < 0))
        _exit(EXIT_FAILURE);
    raise(number);
}

int run_on_first_gpu(int (*tests)(const struct target *target, int argc, char **argv), int argc,
                     char **argv) {
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = report_stop, .sa_flags = SA_RESETHAND},
              NULL);
    tsr_handle handle = open_gpu();
    /* A driver maps and unmaps a whole block for a lone small allocation, which is slow. */
    void *keeps_a_block = NULL;
    tsr_malloc(handle, &keeps_a_block, 1);

    if (argc > 1 && strcmp(argv[1], "--pooled") == 0) {
        open_pool();
        argv[1] = argv[0];
        argv++;
        argc--;
    }
    const struct target target = device_target(handle);
    const int verdict = tests(&target, argc, argv);
    if (close_pool(handle) == TSR_SUCCESS && tsr_free(handle, keeps_a_block) == TSR_SUCCESS &&
        tsr_destroy(handle) == TSR_SUCCESS)
        return verdict;
    fprintf(stderr, "FAILED: %s\n", tsr_last_error());
    return EXIT_FAILURE;
}
