/* The course of a benchmark: read every case, start the workers, measure, report. */
#include "bench.h"

#include "cases/cases.h"
#include "gpu/survey.h"
#include "help.h"
#include "message.h"
#include "race.h"
#include "report/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A table's rows appear as they are measured, but a sweep's wait to be sorted. */
static int measure_and_report(struct report *report) {
    const struct options *options = report->options;
    if (!options->json) print_table_head(report);
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < report->count; i++) {
        struct result *result = &report->results[i];
        flush_output();
        show_progress("[%zu/%zu] %s", i + 1, report->count, name_case(&result->problem).text);
        measure(options, result);
        if (options->on_gpu) derive_gpu_limit(&report->gpu, result);
        clear_progress();
        if (!tessera_passed(result)) status = EXIT_FAILURE;
        if (!options->json && !options->sweep) print_table_row(report, result);
    }
    if (options->json) {
        print_json(report);
        return status;
    }
    if (options->sweep) {
        sort_worst_first(report);
        for (size_t i = 0; i < report->count; i++) print_table_row(report, &report->results[i]);
    }
    print_summary(report);
    return status;
}

static int open_for_saving(const char *path) {
    enum { READ_AND_WRITE_FOR_ALL = 0666 };
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, READ_AND_WRITE_FOR_ALL);
    if (file < 0) fail(EXIT_USAGE, "cannot write %s: %s", path, strerror(errno));
    return file;
}

/* Nothing more is printed, so the file can take the place of standard output. */
static void save_json(const struct report *report, int file) {
    flush_output();
    if (dup2(file, STDOUT_FILENO) < 0)
        fail(EXIT_FAILURE, "cannot write %s: %s", report->options->save, strerror(errno));
    close(file);
    print_json(report);
}

int run_bench(int count, char **arguments) {
    struct options options = parse_bench_options(count, arguments);
    if (options.help) {
        print_help();
        return EXIT_SUCCESS;
    }
    struct case_list cases = load_cases(&options);
    if (options.list) {
        for (size_t i = 0; i < cases.count; i++) puts(name_case(&cases.problems[i]).text);
        free(cases.problems);
        return EXIT_SUCCESS;
    }
    struct report report = {.options = &options, .count = cases.count};
    report.results = resize_array(NULL, cases.count, sizeof *report.results);
    for (size_t i = 0; i < cases.count; i++)
        report.results[i] = (struct result){.problem = cases.problems[i]};
    free(cases.problems);

    if (options.on_gpu) open_gpu(&options, &report);
    load_rivals(&report);
    int saved = options.save ? open_for_saving(options.save) : -1;
    if (options.on_gpu) measure_gpu_rates(&report);
    int status = measure_and_report(&report);
    if (options.save) save_json(&report, saved);
    free(report.results);
    return status;
}
