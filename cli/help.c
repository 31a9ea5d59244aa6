#include "help.h"

#include "bench/options.h"
#include "bench/routines.h"
#include "bench/suites.h"

#include <stdio.h>
#include <string.h>

bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

/* One line per operation: its routines, then what a case gives after the name. */
static void print_routines(void) {
    for (size_t i = 0; i < routine_count;) {
        const struct operation *operation = routines[i].operation;
        int width = printf(" ");
        for (; i < routine_count && routines[i].operation == operation; i++)
            width += printf(" %s", routines[i].name);
        printf("%*s%s\n", 48 - width, "", describe_arguments(operation).text);
    }
}

void print_help(void) {
    printf(
        "Usage: tessera info\n"
        "       tessera bench [OPTION]... [SUITE | FILE | - | ROUTINE LETTERS SIZE...]\n"
        "       tessera --version\n"
        "\n"
        "info   shows the version, the instruction set and thread count with the reasons, and the "
        "GPU.\n"
        "bench  checks and times routines, beside other BLAS libraries and the machine's limit.\n"
        "       It runs a suite, a file with one case a line (- is standard input), or one case:\n"
        "       tessera bench stbmv LNN 100000 8 --peer libblas.so.3\n"
        "\n"
        "Options of bench:\n"
        "  --device D    cpu (the default), cuda or cuda:N; a GPU is raced against cuBLAS\n"
        "  --peer LIB    also time this library, a path or a soname; may be repeated\n"
        "                (on a GPU: this cuBLAS instead of the one that the loader finds)\n"
        "  --threads N   threads for every library (default: as tessera info shows)\n"
        "  --rounds N    turns that each library gets per case (default %d)\n"
        "  --seconds S   length of a turn (default %g)\n"
        "  --json        print JSON instead of a table\n"
        "\n"
        "Suites:\n",
        DEFAULT_ROUNDS, DEFAULT_SECONDS);
    for (size_t i = 0; i < suite_count; i++)
        printf("  %-13s %s\n", suites[i].name, suites[i].purpose);
    printf("\nRoutines, with their letters and sizes:\n");
    print_routines();
    printf("\nExit status: 0 done, 1 a wrong result or a failed run, 2 a bad option, case or "
           "device.\n");
}
