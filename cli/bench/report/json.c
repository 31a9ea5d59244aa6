#include "report.h"

#include "bench/cases/placement.h"
#include "bench/cases/tiles.h"
#include "machine.h"

#include <math.h>
#include <stdio.h>
#include <tessera.h>

enum { FORMAT_VERSION = 1 };

/* The length of the UTF-8 character at text, or 0 if the bytes are not one (RFC 3629). */
static int character_length(const unsigned char *text) {
    if (text[0] < 0x80) return 1;
    if (text[0] < 0xC2 || text[0] > 0xF4) return 0;
    int length = 2;
    if (text[0] >= 0xE0) length = 3;
    if (text[0] >= 0xF0) length = 4;
    unsigned code = text[0] & (0x7Fu >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3Fu);
    }
    bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

static void print_string(const char *before, const char *text) {
    printf("%s\"", before);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        int length = character_length(c);
        if (length == 0)
            printf("\\ufffd");
        else if (*c < ' ')
            printf("\\u%04x", *c);
        else
            printf("%s%.*s", *c == '"' || *c == '\\' ? "\\" : "", length, (const char *)c);
        c += length ? length : 1;
    }
    putchar('"');
}

static void print_number(const char *before, double number) {
    if (isfinite(number))
        printf("%s%.6g", before, number);
    else
        printf("%snull", before);
}

/* Ends an object whose opening is in before. */
static void print_timing(const char *before, const struct timing *timing) {
    printf("%s\"status\": \"%s\"", before, name_outcome(timing->outcome));
    print_number(", \"seconds\": ", seconds_of(timing));
    putchar('}');
}

static void print_timings(const char *name, const struct timing *timings, int count) {
    printf(", \"%s\": [", name);
    for (int i = 0; i < count; i++) print_timing(i ? ", {" : "{", &timings[i]);
    putchar(']');
}

static void print_placement(const struct problem *problem) {
    struct field fields[MAX_FIELDS];
    const char *before = ", \"placement\": {";
    int count = list_fields(problem, fields);
    for (int i = 0; i < count; i++) {
        if (!problem->placement[i]) continue;
        printf("%s\"%s\": %d", before, fields[i].name, problem->placement[i]);
        before = ", ";
    }
    putchar('}');
}

static void print_baseline(const struct result *result) {
    static const char *const kinds[RIVAL_COUNT] = {
        [RIVAL_COPY] = "copy",     [RIVAL_STREAM] = "stream",       [RIVAL_USUAL_MODE] = "usual",
        [RIVAL_MEMCPY] = "memcpy", [RIVAL_ML_DTYPES] = "ml_dtypes", [RIVAL_STAND_IN] = "stand-in",
        [RIVAL_SGEMM] = "sgemm"};
    const struct problem *problem = &result->problem;
    printf(", \"baseline\": ");
    if (result->baseline.outcome == OUTCOME_NOT_RUN) {
        printf("null");
        return;
    }
    print_string("{\"kind\": ", kinds[problem->rival]);
    if (is_python(problem->rival)) print_string(", \"dtype\": ", narrow_format(problem)->dtype);
    print_timing(", ", &result->baseline);
}

static void print_case(const struct result *result, int peer_count) {
    const struct problem *problem = &result->problem;
    const struct operation *operation = problem->routine->operation;
    print_string("    {\"routine\": ", problem->routine->name);
    print_string(", \"letters\": ", problem->letters);
    for (int i = 0; i < operation->tiles; i++)
        print_string(i ? ", " : ", \"operands\": [", spell_tile_operand(&problem->tiles[i]).text);
    printf("%s, \"sizes\": [", operation->tiles ? "]" : "");
    for (int i = 0; operation->sizes[i]; i++) printf("%s%d", i ? ", " : "", problem->sizes[i]);
    putchar(']');
    if (has_placement(problem)) print_placement(problem);
    if (*problem->section) print_string(", \"section\": ", problem->section);
    printf(", \"flops\": %.0f, \"bytes\": %.0f", problem->cost.flops, problem->cost.bytes_read);

    print_timing(", \"tessera\": {", &result->tessera);
    print_timings("peers", result->peers, is_peers(problem->rival) ? peer_count : 0);
    if (has_loops(problem)) {
        print_timings("batch_calls", result->batch_calls, peer_count);
        print_timings("loops", result->loops, peer_count);
    }
    print_baseline(result);
    print_number(", \"ratio\": ", ratio_of(result));
    print_number(", \"limit_seconds\": ", seconds_of(&result->limit));
    if (result->bound) print_string(", \"bound\": ", result->bound);
    putchar('}');
}

static void print_gpu(const struct gpu_survey *gpu, int number) {
    printf(",\n  \"gpu\": {\"number\": %d", number);
    print_string(", \"name\": ", gpu->name.text);
    print_number(", \"bytes_per_second\": ", gpu->bytes_per_second);
    printf(", \"flops_per_second\": {");
    for (int type = 0; type < TYPE_COUNT; type++) {
        printf("%s\"%c\"", type ? ", " : "", TYPE_LETTERS[type]);
        print_number(": ", gpu->flops_per_second[type]);
    }
    printf("}}");
}

void print_json(const struct report *report) {
    const struct options *options = report->options;
    printf("{\n  \"format\": %d", FORMAT_VERSION);
    print_string(",\n  \"version\": ", tsr_version());
    print_string(",\n  \"isa\": ", tsr_isa());
    print_string(",\n  \"cpu\": ", cpu_model());
    if (options->on_gpu) print_gpu(&report->gpu, options->gpu_number);
    if (options->sweep)
        printf(",\n  \"sweep\": {\"seed\": %d, \"routines\": \"%s\"}", options->seed,
               routine_set_names[options->routines]);
    printf(",\n  \"batch_invariant\": %s", tsr_get_batch_invariant(NULL) ? "true" : "false");
    printf(",\n  \"threads\": %d,\n  \"peers\": [", options->threads);
    for (int i = 0; i < options->peer_count; i++) {
        print_string(i ? ", {\"name\": " : "{\"name\": ", options->peers[i]);
        print_string(", \"path\": ", report->peer_paths[i]);
        putchar('}');
    }
    putchar(']');
    if (*report->python_libraries) {
        print_string(",\n  \"python\": {\"name\": ", options->python);
        print_string(", \"libraries\": ", report->python_libraries);
        putchar('}');
    }
    printf(",\n  \"cases\": [\n");
    for (size_t i = 0; i < report->count; i++) {
        print_case(&report->results[i], options->peer_count);
        puts(i + 1 < report->count ? "," : "");
    }
    printf("  ]\n}\n");
}
