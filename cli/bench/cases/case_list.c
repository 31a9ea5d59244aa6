/* Gathers the cases of a run, and refuses those that it cannot hold. */
#include "cases.h"

#include "machine.h"
#include "message.h"
#include "placement.h"
#include "tiles.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Some 50,000 cases, or hours of timing. It also ends the reading of an endless stream. */
enum { MAX_LIST_MIB = 1, MAX_LIST_BYTES = MAX_LIST_MIB << 20 };

struct reader {
    const char *source;
    size_t line_number; /* 0 on the command line */
    const struct options *options;
    double memory;
    char section[MAX_TITLE_LENGTH + 1];
    struct case_list list;
    size_t capacity;
};

_Noreturn static void reject(const struct reader *reader, const char *line, const char *cause) {
    if (reader->line_number == 0) fail(EXIT_USAGE, "'%s': %s", line, cause);
    fail(EXIT_USAGE, "%s:%zu: '%s': %s", reader->source, reader->line_number, line, cause);
}

/* The host's memory for one rival of a case. */
static double memory_of_rival(const struct problem *problem) {
    switch (problem->rival) {
    case RIVAL_PEERS:
        /* A batch of gemms has a second worker for each peer, which loops over its members. */
        return (has_loops(problem) ? 2 : 1) * problem->cost.bytes_allocated;
    case RIVAL_STREAM: return problem->cost.bytes_allocated;
    case RIVAL_MEMCPY: return problem->cost.bytes_read + problem->cost.bytes_written;
    case RIVAL_F32_PEERS:
    case RIVAL_NARROW_PEERS:
    case RIVAL_SGEMM: return plain_problem(problem).cost.bytes_allocated;
    case RIVAL_ML_DTYPES:
    case RIVAL_STAND_IN:
        /* Python holds its worker's operands once more, and a copy on their way. */
        return 3 * plain_problem(problem).cost.bytes_allocated;
    default: return 0; /* it shares Tessera's operands */
    }
}

/* Each worker has operands of its own, and the limit is measured on as many bytes as are read.
 * Of a GPU's operands, the host holds only tiles, a solve's and the output in full. */
static double memory_needed(const struct problem *problem, const struct options *options) {
    const struct cost *cost = &problem->cost;
    if (options->on_gpu && !is_tile_case(problem))
        return formula_of(problem) == SOLVE ? cost->bytes_allocated : bytes_of_output(problem);
    int rivals = is_peers(problem->rival) ? options->peer_count : 1;
    return cost->bytes_allocated + rivals * memory_of_rival(problem) + cost->bytes_read;
}

/* On a GPU, cuBLAS has a geam and the only sgemm, and a conversion has the bandwidth to go by. */
static enum rival rival_on_gpu(const struct problem *problem) {
    if (formula_of(problem) == GEAM) return RIVAL_PEERS;
    if (problem->rival == RIVAL_SGEMM) return RIVAL_F32_PEERS;
    return is_python(problem->rival) ? RIVAL_NONE : problem->rival;
}

static void add_case(struct reader *reader, const char *line) {
    if (line[strspn(line, BLANKS)] == '\0') return;
    struct problem problem;
    struct label cause;
    if (!parse_case(line, &problem, &cause)) reject(reader, line, cause.text);
    memcpy(problem.section, reader->section, sizeof problem.section);
    if (reader->options->on_gpu) {
        if (is_lapack_case(&problem))
            reject(reader, line, "LAPACK's routines and their batches are timed only on the CPU");
        if (!runs_on_gpu(problem.routine))
            reject(reader, line,
                   "on a GPU there are no cases of axpby, rotg, rotmg, dsdot, sdsdot, gemmt, "
                   "gemmtr or CBLAS's batches");
        problem.on_gpu = true;
        problem.rival = rival_on_gpu(&problem);
    }
    double needed = memory_needed(&problem, reader->options);
    if (needed > reader->memory) {
        cause = label_of("needs %.1f GiB of memory, and there are %.1f", needed / GIB,
                         reader->memory / GIB);
        reject(reader, line, cause.text);
    }
    struct case_list *list = &reader->list;
    if (list->count == reader->capacity) {
        reader->capacity = 2 * reader->capacity + 16;
        list->problems = resize_array(list->problems, reader->capacity, sizeof problem);
    }
    list->problems[list->count++] = problem;
}

/* A title in square brackets starts a section. */
static void start_section(struct reader *reader, const char *line) {
    const char *title = line + 1;
    size_t length = 0;
    while (isascii(title[length]) && isprint(title[length]) && title[length] != ']') length++;
    if (length == 0 || length > MAX_TITLE_LENGTH || strcmp(title + length, "]") != 0)
        reject(reader, line,
               label_of("a section's title is 1 to %d characters of ASCII between [ and ]",
                        MAX_TITLE_LENGTH)
                   .text);
    snprintf(reader->section, sizeof reader->section, "%.*s", (int)length, title);
}

/* Takes a line without its comment, byte order mark and outer blanks. One character more than a
 * case may have is enough for the parser to see that it is too long. */
static void add_line(struct reader *reader, const char *line) {
    line += strspn(line, BLANKS);
    while (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        line += strlen(BYTE_ORDER_MARK);
        line += strspn(line, BLANKS);
    }
    size_t length = strcspn(line, "#\r\n");
    while (length > 0 && strchr(BLANKS, line[length - 1])) length--;
    if (length > MAX_CASE_LENGTH) length = MAX_CASE_LENGTH + 1;
    const struct label bare = label_of("%.*s", (int)length, line);
    if (*line == '[')
        start_section(reader, bare.text);
    else
        add_case(reader, bare.text);
}

/* A zero follows the text. Its lines end in LF, CRLF or CR. */
static void add_text(struct reader *reader, const char *source, const char *text, size_t bytes) {
    reader->source = source;
    size_t start = 0;
    while (start < bytes) {
        reader->line_number++;
        size_t end = start + strcspn(text + start, "\r\n");
        if (end < bytes && text[end] == '\0')
            fail(EXIT_USAGE,
                 "%s:%zu: holds a zero byte, as UTF-16 and binary files do; save it as UTF-8",
                 source, reader->line_number);
        if (end < bytes) end += strncmp(text + end, "\r\n", 2) == 0 ? 2 : 1;
        if (end > MAX_LIST_BYTES)
            fail(EXIT_USAGE, "%s:%zu: a list has at most %d MiB; split it", source,
                 reader->line_number, MAX_LIST_MIB);
        add_line(reader, text + start);
        start = end;
    }
}

/* The buffer is on the heap, where it costs `tessera run` nothing under a limit on memory. It has
 * room for a byte too many, and a zero. */
static void add_file(struct reader *reader, const char *source, FILE *file) {
    static char *text;
    if (!text) text = malloc(MAX_LIST_BYTES + 2);
    if (!text) fail(EXIT_FAILURE, "out of memory");
    if (!file) fail(EXIT_USAGE, "cannot open %s: %s", source, strerror(errno));
    size_t bytes = fread(text, 1, MAX_LIST_BYTES + 1, file);
    if (ferror(file)) fail(EXIT_USAGE, "cannot read %s: %s", source, strerror(errno));
    if (file != stdin) fclose(file);
    text[bytes] = '\0';
    add_text(reader, source, text, bytes);
}

static void add_words(struct reader *reader, char **words, int count) {
    struct label line = label_of("%s", words[0]);
    for (int i = 1; i < count; i++) append(&line, " %s", words[i]);
    add_case(reader, line.text);
}

static bool is_file_name(const char *word) {
    return !find_routine(word) && (strchr(word, '/') || access(word, F_OK) == 0);
}

static void add_named(struct reader *reader, const char *name) {
    const struct suite *suite = find_suite(name);
    if (suite)
        add_text(reader, name, suite->cases, strlen(suite->cases));
    else if (strcmp(name, "-") == 0)
        add_file(reader, "standard input", stdin);
    else if (is_file_name(name))
        add_file(reader, name, fopen(name, "r"));
    else if (strpbrk(name, BLANKS) || find_routine(name))
        add_case(reader, name);
    else
        fail(EXIT_USAGE, "'%s' is not a suite, a file or a case; see tessera --help", name);
}

static void add_sweep(struct reader *reader) {
    uint64_t state = begin_sweep(reader->options->seed);
    for (int i = 0; i < reader->options->case_count; i++)
        add_case(reader, draw_case(&state, reader->options->routines).text);
}

struct case_list load_cases(const struct options *options) {
    struct reader reader = {
        .source = "the command line", .options = options, .memory = memory_bytes()};
    const char *usual_suite = options->on_gpu ? "gpu" : "quick";
    if (options->sweep)
        add_sweep(&reader);
    else if (options->word_count <= 1)
        add_named(&reader, options->word_count ? options->words[0] : usual_suite);
    else if (find_suite(options->words[0]) || is_file_name(options->words[0]))
        fail(EXIT_USAGE, "unexpected '%s': a run takes one suite or file", options->words[1]);
    else
        add_words(&reader, options->words, options->word_count);
    if (reader.list.count == 0) fail(EXIT_USAGE, "%s holds no cases", reader.source);
    return reader.list;
}
