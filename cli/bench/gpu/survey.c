#include "survey.h"

#include "bench/measure.h"
#include "bench/process.h"
#include "machine.h"
#include "message.h"

#include <math.h>
#include <stdio.h>

/* A copy of 1 GiB, and a product of some milliseconds. */
enum { COPY_ORDER = 16384, GEMM_ORDER = 4096 };

static void adopt_installed_cublas(struct options *options) {
    static const char *const names[] = {"libcublas.so.13", "libcublas.so.12", "libcublas.so"};
    struct reply first, reply;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        ask_process(SLOT_GPU, &(struct request){.command = LOAD_CUBLAS, .peer = names[i]}, &reply);
        if (reply.outcome == OUTCOME_OK) {
            options->peers[options->peer_count++] = names[i];
            return;
        }
        if (i == 0) first = reply;
    }
    complain("going on without cuBLAS, so without ratios or peak rates: %s", first.text);
}

void open_gpu(struct options *options, struct report *report) {
    struct reply reply;
    start_gpu_worker(options->gpu_number, &reply);
    if (reply.outcome != OUTCOME_OK)
        fail(EXIT_USAGE, "cannot use cuda:%d: %s", options->gpu_number, reply.text);
    struct gpu_survey *gpu = &report->gpu;
    snprintf(gpu->name.text, sizeof gpu->name.text, "%.*s", (int)sizeof gpu->name.text - 1,
             reply.text);
    gpu->memory = reply.gpu_memory;

    for (size_t i = 0; i < report->count; i++) {
        const struct problem *problem = &report->results[i].problem;
        if (bytes_allocated(problem) > gpu->memory)
            fail(EXIT_USAGE, "'%s': needs %.1f GiB of the GPU's memory, and there are %.1f",
                 name_case(problem).text, bytes_allocated(problem) / GIB, gpu->memory / GIB);
    }
    if (options->peer_count == 0) adopt_installed_cublas(options);
}

/* It shrinks to suit a small GPU. */
static struct problem square_product(const struct gpu_survey *gpu, int type, int order) {
    char name[] = "?gemm";
    name[0] = TYPE_LETTERS[type];
    for (;; order /= 2) {
        struct problem problem = {
            .routine = find_routine(name), .letters = "NN", .sizes = {order, order, order}};
        derive_shape(&problem);
        if (order == 1 || bytes_allocated(&problem) <= gpu->memory / 4) return problem;
    }
}

static bool has_type(const struct report *report, int type) {
    for (size_t i = 0; i < report->count; i++)
        if (report->results[i].problem.type == type) return true;
    return false;
}

void measure_gpu_rates(struct report *report) {
    const struct options *options = report->options;
    struct gpu_survey *gpu = &report->gpu;
    show_progress("measuring the GPU's bandwidth and peak rates");
    struct problem copy = square_product(gpu, 0, COPY_ORDER);
    gpu->bytes_per_second = 2 * bytes_written(&copy) / measure_gpu_task(options, TASK_COPY, &copy);
    for (int type = 0; type < TYPE_COUNT; type++) {
        struct problem gemm = square_product(gpu, type, GEMM_ORDER);
        gpu->flops_per_second[type] = NAN;
        if (options->peer_count > 0 && has_type(report, type))
            gpu->flops_per_second[type] =
                flops(&gemm) / measure_gpu_task(options, TASK_GEMM, &gemm);
    }
    clear_progress();
}

void derive_gpu_limit(const struct gpu_survey *gpu, struct result *result) {
    const struct problem *problem = &result->problem;
    double moving = (bytes_read(problem) + bytes_written(problem)) / gpu->bytes_per_second;
    double multiplying = flops(problem) / gpu->flops_per_second[problem->type];
    /* fmax passes over a peak that was not measured. */
    result->limit =
        (struct timing){isnan(moving) ? OUTCOME_FAILED : OUTCOME_OK, fmax(moving, multiplying)};
    result->bound = multiplying > moving ? "peak" : "bandwidth";
}
