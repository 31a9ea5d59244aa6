/* The tessera command: picks the subcommand. */
#include "bench/bench.h"
#include "help.h"
#include "info.h"
#include "message.h"
#include "run/run.h"

#include <stdio.h>
#include <string.h>
#include <tessera.h>

static void print_version(void) { printf("tessera %s\n", tsr_version()); }

static const struct {
    const char *name;
    void (*print)(void);
} plain_commands[] = {
    {"info", print_info},
    {"--version", print_version},
    {"--help", print_help},
    {"-h", print_help},
};

static void run_plain_command(const char *command, const char *argument) {
    for (size_t i = 0; i < sizeof plain_commands / sizeof *plain_commands; i++) {
        if (strcmp(command, plain_commands[i].name) != 0) continue;
        if (!argument)
            plain_commands[i].print();
        else if (asks_for_help(argument))
            print_help();
        else
            fail(EXIT_USAGE, "%s takes no arguments, but got '%s'", command, argument);
        return;
    }
    fail(EXIT_USAGE, "unknown command '%s'; see tessera --help", command);
}

int main(int argc, char **argv) {
    if (argc < 2) fail(EXIT_USAGE, "expected a command, info, bench or run; see tessera --help");
    int status = EXIT_SUCCESS;
    if (strcmp(argv[1], "bench") == 0)
        status = run_bench(argc - 1, argv + 1);
    else if (strcmp(argv[1], "run") == 0)
        run_on_tessera(argv + 2);
    else
        run_plain_command(argv[1], argv[2]);
    flush_output();
    return status;
}
