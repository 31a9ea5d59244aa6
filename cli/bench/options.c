#include "options.h"

#include "help.h"
#include "message.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <tessera.h>

enum { MAX_THREADS = 1024, MAX_ROUNDS = 1000, MAX_SECONDS = 60 };

static int parse_count(const char *option, const char *value, int most) {
    char *end;
    long count = strtol(value, &end, 10);
    if (*end || count < 1 || count > most)
        fail(EXIT_USAGE, "%s is '%s', must be a whole number from 1 to %d", option, value, most);
    return (int)count;
}

static void set_threads(struct options *options, const char *value) {
    options->threads = parse_count("--threads", value, MAX_THREADS);
}

static void set_rounds(struct options *options, const char *value) {
    options->rounds = parse_count("--rounds", value, MAX_ROUNDS);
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

struct options parse_options(int count, char **arguments) {
    struct options options = {
        .rounds = DEFAULT_ROUNDS, .seconds = DEFAULT_SECONDS, .words = arguments};
    for (int i = 0; i < count; i++) {
        char *argument = arguments[i];
        if (!is_option(argument)) {
            options.words[options.word_count++] = argument;
        } else if (asks_for_help(argument)) {
            options.help = true;
        } else if (strcmp(argument, "--json") == 0) {
            options.json = true;
        } else {
            const struct valued_option *option = find_valued_option(argument);
            const char *equals = strchr(argument, '=');
            const char *value = equals ? equals + 1 : "";
            if (!equals && i + 1 < count && !is_option(arguments[i + 1])) value = arguments[++i];
            if (!*value) fail(EXIT_USAGE, "%s needs a value", option->name);
            option->apply(&options, value);
        }
    }
    if (options.threads == 0) options.threads = tsr_get_num_threads(NULL);
    return options;
}
