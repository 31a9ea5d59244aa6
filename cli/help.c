#include "help.h"

#include "bench/cases/cases.h"
#include "bench/cases/tiles.h"
#include "bench/options.h"

#include <stdio.h>
#include <string.h>

bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

/* The help has a list of routines for each of these. */
enum part { BLAS_PART, LAPACK_PART, TILE_PART };

static enum part part_of(const struct operation *operation) {
    if (is_lapack(operation)) return LAPACK_PART;
    return has_rate(operation) ? TILE_PART : BLAS_PART;
}

static bool has_form(size_t routine, enum part part, const struct label *form) {
    const struct operation *operation = routines[routine].operation;
    return part_of(operation) == part &&
           strcmp(describe_arguments(operation).text, form->text) == 0;
}

static size_t first_with_form(enum part part, const struct label *form) {
    size_t i = 0;
    while (!has_form(i, part, form)) i++;
    return i;
}

/* Each way to go on after a routine's name, once, and then the routines that it suits. */
static void print_routines(enum part part) {
    enum { INDENT = 24, LINE_WIDTH = 100 };
    for (size_t first = 0; first < routine_count; first++) {
        const struct operation *operation = routines[first].operation;
        const struct label form = describe_arguments(operation);
        if (part_of(operation) != part || first_with_form(part, &form) != first) continue;
        int width = printf("  %-*s", INDENT - 2, form.text);
        for (size_t i = first; i < routine_count; i++) {
            if (!has_form(i, part, &form)) continue;
            if (width + 1 + (int)strlen(routines[i].name) > LINE_WIDTH) {
                printf("\n%*s", INDENT, "");
                width = INDENT;
            }
            width += printf(" %s", routines[i].name);
        }
        putchar('\n');
    }
}

void print_help(void) {
    printf(
        "Usage: tessera info\n"
        "       tessera bench [OPTION]... [SUITE | FILE | - | ROUTINE LETTERS SIZE... [FIELD]...]\n"
        "       tessera bench [OPTION]... --sweep [--routines SET] [--seed N] [--cases N]\n"
        "       tessera run [--profile] -- COMMAND [ARGUMENT]...\n"
        "       tessera --version\n"
        "\n"
        "info   shows the version, the instruction set and thread count with the reasons, and the "
        "GPU.\n"
        "bench  checks and times routines, beside other libraries and the machine's limit.\n"
        "       It runs a suite, a file with one case a line (- is standard input), or one case:\n"
        "       tessera bench stbmv LNN 100000 8 --peer libblas.so.3\n"
        "run    runs an unmodified program with its BLAS calls sent to Tessera, and ends as it "
        "does.\n"
        "       --profile adds a table of calls and time by routine and size, on standard error.\n"
        "\n"
        "Options of bench:\n"
        "  --device D    cpu (the default), cuda or cuda:N; a GPU is raced against cuBLAS\n"
        "  --peer LIB    also time this library, a path or a soname; may be repeated\n"
        "                (on a GPU: this cuBLAS instead of the one that the loader finds)\n"
        "  --python P    also time conversions in this Python, which must have ml_dtypes\n"
        "  --threads N   threads for every library (default: as tessera info shows)\n"
        "  --rounds N    turns that each library gets per case (default %d)\n"
        "  --seconds S   length of a turn (default %g, and %g in a sweep)\n"
        "  --sweep       run random cases of the standard routines, and print the worst first\n"
        "  --routines S  that the sweep draws: all (the default), blas or lapack\n"
        "  --seed N      of the sweep (default %d)\n"
        "  --cases N     in the sweep (default %d)\n"
        "  --list        print the cases, and run nothing\n"
        "  --json        print JSON instead of a table\n"
        "  --save FILE   also write the JSON to this file\n"
        "\n"
        "Suites:\n",
        DEFAULT_ROUNDS, DEFAULT_SECONDS, SWEEP_SECONDS, DEFAULT_SEED, DEFAULT_CASES);
    for (size_t i = 0; i < suite_count; i++)
        printf("  %-14s %s\n", suites[i].name, suites[i].purpose);
    printf("\nLetters and sizes, and the routines that take them:\n");
    print_routines(BLAS_PART);
    printf(
        "\nLAPACK, where r counts right-hand sides, and is 1 if it comes last and is left out:\n");
    print_routines(LAPACK_PART);
    printf(
        "\nFields may follow the sizes, as in tessera bench dgemv N 30 20 lda=64 incx=-2 offy=1:\n"
        "  lda ldb ldc               leading dimensions (default: the least)\n"
        "  incx incy                 increments (default 1)\n"
        "  offa offb offc offx offy  elements past a 64-byte boundary (default 0)\n");
    printf("\nTile routines and geam, as in tessera bench matmul f32 f32 bf16:NZ 1 4096 4096:\n");
    print_routines(TILE_PART);
    printf(
        "An operand is TYPE[:LAYOUT], and an mx type may add :LAYOUT for its scales.\n  types:  ");
    for (int i = 0; i < FORMAT_COUNT; i++) printf(" %s", formats[i].name);
    printf("\n  layouts: ND (the default) DN NZ ZN ZZ2\n");
    printf(
        "\nExit status of bench: 0 done, 1 a wrong result or a failed run, 2 a bad option, case or "
        "device.\n");
}
