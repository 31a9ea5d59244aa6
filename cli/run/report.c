#include "report.h"

#include "message.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_PER_ROUTINE = 5 };

/* A row of the tally, copied because processes that the command left behind may still write. */
struct line {
    unsigned routine;
    uint64_t calls, nanoseconds, routine_nanoseconds;
    uint64_t least[MOST_SIZES], most[MOST_SIZES];
};

static size_t count_rows_in_use(const struct tally *tally) {
    size_t count = 0;
    for (size_t i = 0; i < TALLY_ROWS; i++)
        if (tally->rows[i].calls != 0) count++;
    return count;
}

static size_t read_lines(const struct tally *tally, struct line *lines, size_t room) {
    uint64_t totals[BLAS_ROUTINE_COUNT] = {0};
    size_t count = 0;
    for (size_t i = 0; i < TALLY_ROWS && count < room; i++) {
        const struct tally_row *row = &tally->rows[i];
        struct line line = {.calls = row->calls, .nanoseconds = row->nanoseconds};
        line.routine = i < SHAPE_COUNT ? (uint16_t)row->key : i - SHAPE_COUNT;
        if (line.calls == 0 || line.routine >= BLAS_ROUTINE_COUNT) continue;
        for (int s = 0; s < MOST_SIZES; s++) {
            line.least[s] = ~row->inverted_least[s];
            line.most[s] = row->most[s];
        }
        totals[line.routine] += line.nanoseconds;
        lines[count++] = line;
    }
    for (size_t i = 0; i < count; i++) lines[i].routine_nanoseconds = totals[lines[i].routine];
    return count;
}

static int larger_first(uint64_t a, uint64_t b) {
    if (a == b) return 0;
    return a > b ? -1 : 1;
}

static int slowest_first(const void *one, const void *other) {
    const struct line *a = one;
    const struct line *b = other;
    if (a->routine == b->routine) return larger_first(a->nanoseconds, b->nanoseconds);
    int order = larger_first(a->routine_nanoseconds, b->routine_nanoseconds);
    return order ? order : larger_first(a->routine, b->routine);
}

static void merge(struct line *into, const struct line *line) {
    into->calls += line->calls;
    into->nanoseconds += line->nanoseconds;
    for (int s = 0; s < MOST_SIZES; s++) {
        if (line->least[s] < into->least[s]) into->least[s] = line->least[s];
        if (line->most[s] > into->most[s]) into->most[s] = line->most[s];
    }
}

static void print_figures(const struct line *line, const struct line *total) {
    double time = (double)line->nanoseconds;
    fprintf(stderr, " %12" PRIu64 " %12.6f %6.1f%% %12.3f", line->calls, time * 1e-9,
            total->nanoseconds ? 100 * time / (double)total->nanoseconds : 0,
            line->calls ? time * 1e-3 / (double)line->calls : 0);
}

static const char *name_of_size(char letter) {
    static const char letters[] = "mnkrlud";
    static const char *const names[] = {"m", "n", "k", "nrhs", "kl", "ku", "kd"};
    return names[strchr(letters, letter) - letters];
}

static void print_line(const struct line *line, const struct line *total, int width, bool is_rest) {
    const struct blas_routine *routine = &blas_routines[line->routine];
    fprintf(stderr, "%-*s", width, routine->name);
    print_figures(line, total);
    const char *letters = routine->arguments + strspn(routine->arguments, ".");
    for (int s = 0; letters[s]; s++) {
        fprintf(stderr, "%s%s=%" PRIu64, s ? " " : "  ", name_of_size(letters[s]), line->least[s]);
        if (line->most[s] != line->least[s]) fprintf(stderr, "..%" PRIu64, line->most[s]);
    }
    fputs(is_rest ? " (the rest)\n" : "\n", stderr);
}

/* The lines of one routine, slowest first. The last that is shown takes in the rest. */
static void print_routine(struct line *lines, size_t count, const struct line *total, int width) {
    size_t shown = count < LINES_PER_ROUTINE ? count : LINES_PER_ROUTINE;
    for (size_t i = shown; i < count; i++) merge(&lines[shown - 1], &lines[i]);
    for (size_t i = 0; i < shown; i++)
        print_line(&lines[i], total, width, i + 1 == shown && shown < count);
}

static void print_profile(const struct tally *tally) {
    size_t room = count_rows_in_use(tally) + 1;
    struct line *lines = calloc(room, sizeof *lines);
    if (!lines) {
        complain("warning: there is no memory to sort the profile in");
        return;
    }
    size_t count = read_lines(tally, lines, room);
    qsort(lines, count, sizeof *lines, slowest_first);
    struct line total = {0};
    int width = (int)strlen("routine");
    for (size_t i = 0; i < count; i++) {
        merge(&total, &lines[i]);
        int length = (int)strlen(blas_routines[lines[i].routine].name);
        if (length > width) width = length;
    }

    fprintf(stderr, "%-*s %12s %12s %7s %12s  %s\n", width, "routine", "calls", "seconds", "share",
            "us/call", "sizes");
    size_t first = 0;
    while (first < count) {
        size_t end = first + 1;
        while (end < count && lines[end].routine == lines[first].routine) end++;
        print_routine(&lines[first], end - first, &total, width);
        first = end;
    }
    fprintf(stderr, "%-*s", width, "total");
    print_figures(&total, &total);
    fputc('\n', stderr);
    free(lines);
}

void report_calls(const struct tally *tally, const char *program) {
    if (!tally->loaded)
        complain("warning: no BLAS call reached Tessera: '%s' did not load it. It may be linked "
                 "statically, be set-user-ID, be built for another processor, or lack memory.",
                 program);
    else if (!tally->reached)
        complain("warning: no BLAS call reached Tessera. '%s' may have made none, have a BLAS "
                 "linked in, open one with dlopen, or clear its children's environment.",
                 program);
    else if (tally->profiling)
        print_profile(tally);
}
