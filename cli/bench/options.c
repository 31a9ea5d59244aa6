#include "options.h"

#include "help.h"
#include "message.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>
#include <tessera.h>

enum { MAX_THREADS = 1024, MAX_ROUNDS = 1000, MAX_SECONDS = 60, MAX_CASES = 10000, NO_SEED = -1 };
#define NO_ROUTINE_SET ROUTINE_SETS

/* An option's code is its place in the table. */
enum code {
    DEVICE,
    PEER,
    PYTHON,
    THREADS,
    ROUNDS,
    SECONDS,
    SEED,
    CASES,
    ROUTINES,
    SWEEP,
    LIST,
    JSON,
    SAVE,
    CODES
};

static const struct option long_options[CODES + 1] = {
    [DEVICE] = {"device", required_argument, NULL, DEVICE},
    [PEER] = {"peer", required_argument, NULL, PEER},
    [PYTHON] = {"python", required_argument, NULL, PYTHON},
    [THREADS] = {"threads", required_argument, NULL, THREADS},
    [ROUNDS] = {"rounds", required_argument, NULL, ROUNDS},
    [SECONDS] = {"seconds", required_argument, NULL, SECONDS},
    [SEED] = {"seed", required_argument, NULL, SEED},
    [CASES] = {"cases", required_argument, NULL, CASES},
    [ROUTINES] = {"routines", required_argument, NULL, ROUTINES},
    [SWEEP] = {"sweep", no_argument, NULL, SWEEP},
    [LIST] = {"list", no_argument, NULL, LIST},
    [JSON] = {"json", no_argument, NULL, JSON},
    [SAVE] = {"save", required_argument, NULL, SAVE},
};

const char *const routine_set_names[ROUTINE_SETS] = {"all", "blas", "lapack"};

static int parse_number(enum code code, const char *value, int least, int most) {
    char *end;
    long number = strtol(value, &end, 10);
    if (*end || number < least || number > most)
        fail(EXIT_USAGE, "--%s is '%s', must be a whole number from %d to %d",
             long_options[code].name, value, least, most);
    return (int)number;
}

static double parse_seconds(const char *value) {
    char *end;
    double seconds = strtod(value, &end);
    bool in_range = seconds > 0 && seconds <= MAX_SECONDS;
    if (*end || !in_range)
        fail(EXIT_USAGE, "--seconds is '%s', must be a number above 0 and at most %d", value,
             MAX_SECONDS);
    return seconds;
}

static enum routine_set parse_routine_set(const char *value) {
    for (enum routine_set set = ALL_ROUTINES; set < ROUTINE_SETS; set++)
        if (strcmp(value, routine_set_names[set]) == 0) return set;
    fail(EXIT_USAGE, "--routines is '%s', must be all, blas or lapack", value);
}

static void set_device(struct options *options, const char *value) {
    static const char prefix[] = "cuda:";
    options->on_gpu = strcmp(value, "cpu") != 0;
    options->gpu_number = 0;
    if (!options->on_gpu || strcmp(value, "cuda") == 0) return;
    const char *digits = strncmp(value, prefix, strlen(prefix)) == 0 ? value + strlen(prefix) : "";
    char *end;
    long number = strtol(digits, &end, 10);
    if (!isdigit((unsigned char)*digits) || *end || number > INT_MAX)
        fail(EXIT_USAGE, "--device is '%s', must be cpu, cuda or cuda:N", value);
    options->gpu_number = (int)number;
}

static void add_peer(struct options *options, const char *value) {
    if (options->peer_count == MAX_PEERS)
        fail(EXIT_USAGE, "--peer may be given at most %d times", MAX_PEERS);
    options->peers[options->peer_count++] = value;
}

static void apply(struct options *options, enum code code, const char *value) {
    switch (code) {
    case DEVICE: set_device(options, value); break;
    case PEER: add_peer(options, value); break;
    case PYTHON: options->python = value; break;
    case THREADS: options->threads = parse_number(code, value, 1, MAX_THREADS); break;
    case ROUNDS: options->rounds = parse_number(code, value, 1, MAX_ROUNDS); break;
    case SECONDS: options->seconds = parse_seconds(value); break;
    case SEED: options->seed = parse_number(code, value, 0, INT_MAX); break;
    case CASES: options->case_count = parse_number(code, value, 1, MAX_CASES); break;
    case ROUTINES: options->routines = parse_routine_set(value); break;
    case SWEEP: options->sweep = true; break;
    case LIST: options->list = true; break;
    case JSON: options->json = true; break;
    case SAVE: options->save = value; break;
    case CODES: break;
    }
}

/* "-" is standard input, and "-5" is a size that the case's parser will explain. */
static bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1] && !isdigit((unsigned char)argument[1]);
}

/* Takes the option at optind. Two things that getopt_long allows are refused: an abbreviation,
 * which would break on the day that another option shares it, and another option as a value. */
static void take_option(struct options *options, int count, char **arguments) {
    const char *argument = arguments[optind];
    int code = getopt_long(count, arguments, "+:", long_options, NULL);
    if (code == ':') code = optopt; /* the value is missing, and optarg is null */
    bool is_known = code >= 0 && code < CODES;
    if (!is_known || strcspn(argument + strlen("--"), "=") != strlen(long_options[code].name))
        fail(EXIT_USAGE, "unknown option '%s'; see tessera --help", argument);

    const char *value = optarg ? optarg : "";
    if (!strchr(argument, '=') && is_option(value)) value = "";
    if (long_options[code].has_arg && !*value)
        fail(EXIT_USAGE, "--%s needs a value", long_options[code].name);
    apply(options, code, value);
}

static void refuse_conflicts(const struct options *options) {
    if (!options->sweep && (options->seed != NO_SEED || options->case_count))
        fail(EXIT_USAGE, "%s needs --sweep", options->case_count ? "--cases" : "--seed");
    if (!options->sweep && options->routines != NO_ROUTINE_SET)
        fail(EXIT_USAGE, "--routines needs --sweep");
    if (options->sweep && options->word_count)
        fail(EXIT_USAGE, "unexpected '%s': --sweep draws its own cases", options->words[0]);
    if (options->sweep && options->on_gpu) fail(EXIT_USAGE, "--sweep runs only on the CPU");
    if (options->list && options->json) fail(EXIT_USAGE, "--list prints cases, and has no --json");
    if (options->list && options->save) fail(EXIT_USAGE, "--list prints cases, and has no --save");
}

struct options parse_bench_options(int count, char **arguments) {
    struct options options = {.rounds = DEFAULT_ROUNDS,
                              .seed = NO_SEED,
                              .routines = NO_ROUTINE_SET,
                              .words = arguments + 1};
    while (optind < count) {
        if (asks_for_help(arguments[optind])) {
            options.help = true;
            optind++;
        } else if (is_option(arguments[optind])) {
            take_option(&options, count, arguments);
        } else {
            options.words[options.word_count++] = arguments[optind++];
        }
    }
    if (!options.help) refuse_conflicts(&options);
    if (options.seed == NO_SEED) options.seed = DEFAULT_SEED;
    if (options.routines == NO_ROUTINE_SET) options.routines = ALL_ROUTINES;
    if (options.case_count == 0) options.case_count = DEFAULT_CASES;
    if (options.seconds == 0) options.seconds = options.sweep ? SWEEP_SECONDS : DEFAULT_SECONDS;
    if (options.threads == 0) options.threads = tsr_get_num_threads(NULL);
    return options;
}
