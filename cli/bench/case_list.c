#include "case_list.h"

#include "case_line.h"
#include "machine.h"
#include "message.h"
#include "placement.h"
#include "suites.h"
#include "sweep.h"
#include "tile/problem.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* One character more than a case may have, so that the parser sees that it is too long. */
enum { LINE_BYTES = MAX_CASE_LENGTH + 2 };

/* Some 50,000 cases, or hours of timing. It also ends the reading of an endless stream. */
enum { MAX_LIST_MIB = 1, MAX_LIST_BYTES = MAX_LIST_MIB << 20 };

struct reader {
    const char *source;
    size_t line_number; /* 0 on the command line */
    size_t bytes_taken;
    bool after_carriage_return;
    const struct options *options;
    double memory;
    struct case_list list;
    size_t capacity;
};

_Noreturn static void reject(const struct reader *reader, const char *line, const char *cause) {
    if (reader->line_number == 0) fail(EXIT_USAGE, "'%s': %s", line, cause);
    fail(EXIT_USAGE, "%s:%zu: '%s': %s", reader->source, reader->line_number, line, cause);
}

/* Each worker has operands of its own, and the limit is measured on as many bytes as are read.
 * Of a GPU's operands, the host holds only tiles, a solve's and the output in full. */
static double memory_needed(const struct problem *problem, const struct options *options) {
    enum rival rival = problem->rival;
    if (is_tile_case(problem)) {
        struct problem plain = rival_problem(problem);
        /* Python holds its worker's operands once more, and a copy on their way. */
        int rivals = is_peers(rival)    ? options->peer_count
                     : is_python(rival) ? 3
                                        : rival != RIVAL_NONE;
        return bytes_allocated(problem) + rivals * bytes_allocated(&plain) + bytes_read(problem);
    }
    bool solves = problem->routine->operation->formula == SOLVE;
    if (options->on_gpu) return solves ? bytes_allocated(problem) : bytes_written(problem);
    int copies = 1 + (rival == RIVAL_PEERS ? options->peer_count : rival == RIVAL_STREAM);
    if (is_batch_case(problem)) copies += options->peer_count; /* for their loops */
    return copies * bytes_allocated(problem) + bytes_read(problem);
}

static void add_case(struct reader *reader, const char *line) {
    if (line[strspn(line, BLANKS)] == '\0') return;
    struct problem problem;
    struct cause cause;
    if (!parse_case(line, &problem, &cause)) reject(reader, line, cause.text);
    if (reader->options->on_gpu && !runs_on_gpu(problem.routine))
        reject(reader, line,
               "on a GPU there are no cases of axpby, rotg, rotmg, dsdot, sdsdot, gemmt, gemmtr, "
               "trmm, batches or the batch-invariant mode");
    if (reader->options->on_gpu && problem.routine->operation->formula == GEAM)
        problem.rival = RIVAL_PEERS;
    if (reader->options->on_gpu && has_placement(&problem))
        reject(reader, line, "on a GPU, a case takes no fields");
    /* There a conversion has the bandwidth to go by, and the only sgemm is cuBLAS's. */
    if (reader->options->on_gpu && is_python(problem.rival)) problem.rival = RIVAL_NONE;
    if (reader->options->on_gpu && problem.rival == RIVAL_SGEMM) problem.rival = RIVAL_F32_PEERS;
    double needed = memory_needed(&problem, reader->options);
    if (needed > reader->memory) {
        snprintf(cause.text, sizeof cause.text, "needs %.1f GiB of memory, and there are %.1f",
                 needed / GIB, reader->memory / GIB);
        reject(reader, line, cause.text);
    }
    struct case_list *list = &reader->list;
    if (list->count == reader->capacity) {
        reader->capacity = 2 * reader->capacity + 16;
        list->problems = resize_array(list->problems, reader->capacity, sizeof problem);
    }
    list->problems[list->count++] = problem;
}

static int read_byte(struct reader *reader, FILE *file) {
    int c = getc(file);
    if (c != EOF && ++reader->bytes_taken > MAX_LIST_BYTES)
        fail(EXIT_USAGE, "%s:%zu: a list has at most %d MiB; split it", reader->source,
             reader->line_number, MAX_LIST_MIB);
    if (c == '\0')
        fail(EXIT_USAGE,
             "%s:%zu: holds a zero byte, as UTF-16 and binary files do; save it as UTF-8",
             reader->source, reader->line_number);
    if (c == EOF && ferror(file))
        fail(EXIT_USAGE, "cannot read %s: %s", reader->source, strerror(errno));
    return c;
}

/* Returns '\n' for each of LF, CRLF and CR. */
static int read_character(struct reader *reader, FILE *file) {
    int c = read_byte(reader, file);
    if (c == '\n' && reader->after_carriage_return) c = read_byte(reader, file);
    reader->after_carriage_return = c == '\r';
    return c == '\r' ? '\n' : c;
}

/* Reads a line without its comment, byte order mark and outer blanks.
 * Returns whether another follows. */
static bool read_line(struct reader *reader, FILE *file, char line[LINE_BYTES]) {
    size_t length = 0, trimmed_length = 0;
    bool in_comment = false;
    int c;
    while ((c = read_character(reader, file)) != EOF && c != '\n') {
        in_comment |= c == '#';
        bool blank = strchr(BLANKS, c);
        if (in_comment || (blank && length == 0)) continue;
        if (length < LINE_BYTES - 1) line[length++] = (char)c;
        if (length == strlen(BYTE_ORDER_MARK) && memcmp(line, BYTE_ORDER_MARK, length) == 0)
            length = 0;
        if (!blank) trimmed_length = length;
    }
    line[trimmed_length] = '\0';
    return c != EOF;
}

static void add_stream(struct reader *reader, const char *source, FILE *file) {
    if (!file) fail(EXIT_USAGE, "cannot open %s: %s", source, strerror(errno));
    reader->source = source;
    for (bool more = true; more;) {
        char line[LINE_BYTES];
        reader->line_number++;
        more = read_line(reader, file, line);
        add_case(reader, line);
    }
    if (file != stdin) fclose(file);
}

static void add_words(struct reader *reader, char **words, int count) {
    char line[LINE_BYTES] = "";
    for (int i = 0; i < count; i++) {
        size_t length = strlen(line);
        snprintf(line + length, sizeof line - length, "%s%s", i ? " " : "", words[i]);
    }
    add_case(reader, line);
}

static bool is_file_name(const char *word) {
    return !find_routine(word) && (strchr(word, '/') || access(word, F_OK) == 0);
}

static void add_named(struct reader *reader, const char *name) {
    const struct suite *suite = find_suite(name);
    if (suite)
        add_stream(reader, name, fmemopen((void *)suite->cases, strlen(suite->cases), "r"));
    else if (strcmp(name, "-") == 0)
        add_stream(reader, "standard input", stdin);
    else if (is_file_name(name))
        add_stream(reader, name, fopen(name, "r"));
    else if (strpbrk(name, BLANKS) || find_routine(name))
        add_case(reader, name);
    else
        fail(EXIT_USAGE, "'%s' is not a suite, a file or a case; see tessera --help", name);
}

static void add_sweep(struct reader *reader) {
    uint64_t state = begin_sweep(reader->options->seed);
    for (int i = 0; i < reader->options->case_count; i++) add_case(reader, draw_case(&state).text);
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
