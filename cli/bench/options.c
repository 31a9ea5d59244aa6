#include "options.h"

#include "help.h"
#include "message.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <tessera.h>

enum { MAX_THREADS = 1024, MAX_ROUNDS = 1000, MAX_SECONDS = 60, MAX_CASES = 10000, NO_SEED = -1 };

static int parse_number(const char *option, const char *value, int least, int most) {
    char *end;
    long number = strtol(value, &end, 10);
    if (*end || number < least || number > most)
        fail(EXIT_USAGE, "%s is '%s', must be a whole number from %d to %d", option, value, least,
             most);
    return (int)number;
}

static void set_threads(struct options *options, const char *value) {
    options->threads = parse_number("--threads", value, 1, MAX_THREADS);
}

static void set_rounds(struct options *options, const char *value) {
    options->rounds = parse_number("--rounds", value, 1, MAX_ROUNDS);
}

static void set_seed(struct options *options, const char *value) {
    options->seed = parse_number("--seed", value, 0, INT_MAX);
}

static void set_cases(struct options *options, const char *value) {
    options->case_count = parse_number("--cases", value, 1, MAX_CASES);
}

static void set_seconds(struct options *options, const char *value) {
    char *end;
    options->seconds = strtod(value, &end);
    bool in_range = options->seconds > 0 && options->seconds <= MAX_SECONDS;
    if (*end || !in_range)
        fail(EXIT_USAGE, "--seconds is '%s', must be a number above 0 and at most %d", value,
             MAX_SECONDS);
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

static void set_python(struct options *options, const char *value) { options->python = value; }

static const struct valued_option {
    const char *name;
    void (*apply)(struct options *options, const char *value);
} valued_options[] = {
    {"--device", set_device}, {"--peer", add_peer},       {"--threads", set_threads},
    {"--rounds", set_rounds}, {"--seconds", set_seconds}, {"--python", set_python},
    {"--seed", set_seed},     {"--cases", set_cases},
};

/* Names must be whole: an abbreviation would break on the day that another option shares it. */
static const struct valued_option *find_valued_option(const char *argument) {
    size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < sizeof valued_options / sizeof *valued_options; i++) {
        const char *name = valued_options[i].name;
        if (strlen(name) == length && strncmp(argument, name, length) == 0)
            return &valued_options[i];
    }
    fail(EXIT_USAGE, "unknown option '%s'; see tessera --help", argument);
}

/* "-" is standard input, and "-5" is a size that the case's parser will explain. */
static bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1] && !isdigit((unsigned char)argument[1]);
}

static void refuse_conflicts(const struct options *options) {
    if (!options->sweep && (options->seed != NO_SEED || options->case_count))
        fail(EXIT_USAGE, "%s needs --sweep", options->case_count ? "--cases" : "--seed");
    if (options->sweep && options->word_count)
        fail(EXIT_USAGE, "unexpected '%s': --sweep draws its own cases", options->words[0]);
    if (options->sweep && options->on_gpu) fail(EXIT_USAGE, "--sweep runs only on the CPU");
    if (options->list && options->json) fail(EXIT_USAGE, "--list prints cases, and has no --json");
}

struct options parse_options(int count, char **arguments) {
    struct options options = {.rounds = DEFAULT_ROUNDS, .seed = NO_SEED, .words = arguments};
    for (int i = 0; i < count; i++) {
        char *argument = arguments[i];
        if (!is_option(argument)) {
            options.words[options.word_count++] = argument;
        } else if (asks_for_help(argument)) {
            options.help = true;
        } else if (strcmp(argument, "--json") == 0) {
            options.json = true;
        } else if (strcmp(argument, "--sweep") == 0) {
            options.sweep = true;
        } else if (strcmp(argument, "--list") == 0) {
            options.list = true;
        } else {
            const struct valued_option *option = find_valued_option(argument);
            const char *equals = strchr(argument, '=');
            const char *value = equals ? equals + 1 : "";
            if (!equals && i + 1 < count && !is_option(arguments[i + 1])) value = arguments[++i];
            if (!*value) fail(EXIT_USAGE, "%s needs a value", option->name);
            option->apply(&options, value);
        }
    }
    if (!options.help) refuse_conflicts(&options);
    if (options.seed == NO_SEED) options.seed = DEFAULT_SEED;
    if (options.case_count == 0) options.case_count = DEFAULT_CASES;
    if (options.seconds == 0) options.seconds = options.sweep ? SWEEP_SECONDS : DEFAULT_SECONDS;
    if (options.threads == 0) options.threads = tsr_get_num_threads(NULL);
    return options;
}
