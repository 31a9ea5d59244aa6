#include "survey.h"

#include "bench/cases/cases.h"
#include "bench/cases/tiles.h"
#include "bench/race.h"
#include "bench/worker/workload.h"
#include "machine.h"
#include "message.h"

#include <math.h>

/* A copy of 1 GiB, and a product of some milliseconds. */
enum { COPY_ORDER = 16384, GEMM_ORDER = 4096 };

static void adopt_installed_cublas(struct options *options) {
    static const char *const names[] = {"libcublas.so.13", "libcublas.so.12", "libcublas.so"};
    struct reply first;
    struct reply reply;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        load_peer(options, 0, names[i], &reply);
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
    gpu->name = label_of("%s", reply.text);
    gpu->memory = reply.gpu_memory;

    for (size_t i = 0; i < report->count; i++) {
        const struct problem *problem = &report->results[i].problem;
        if (problem->cost.bytes_allocated > gpu->memory)
            fail(EXIT_USAGE, "'%s': needs %.1f GiB of the GPU's memory, and there are %.1f",
                 name_case(problem).text, problem->cost.bytes_allocated / GIB, gpu->memory / GIB);
    }
    if (options->peer_count == 0) adopt_installed_cublas(options);
}

static struct problem own_case(struct label line) {
    struct problem problem;
    struct label cause;
    if (!parse_case(line.text, &problem, &cause)) fail(EXIT_FAILURE, "%s", cause.text);
    return problem;
}

/* It shrinks to suit a small GPU. */
static struct problem square_product(const struct gpu_survey *gpu, int type, int order) {
    for (;; order /= 2) {
        struct problem gemm =
            own_case(label_of("%cgemm NN %d %d %d", TYPE_LETTERS[type], order, order, order));
        if (order == 1 || gemm.cost.bytes_allocated <= gpu->memory / 4) return gemm;
    }
}

/* Tile cases go by sgemm's peak, and geam is reported as they are. */
static int type_of_peak(const struct problem *problem) {
    return has_rate(problem->routine->operation) ? REF_S : (int)problem->type;
}

static bool needs_peak(const struct report *report, int type) {
    for (size_t i = 0; i < report->count; i++)
        if (type_of_peak(&report->results[i].problem) == type) return true;
    return false;
}

void measure_gpu_rates(struct report *report) {
    const struct options *options = report->options;
    struct gpu_survey *gpu = &report->gpu;
    show_progress("measuring the GPU's bandwidth and peak rates");
    int order = square_product(gpu, REF_S, COPY_ORDER).n;
    const struct problem copy = own_case(label_of("copy f32 f32 %d %d", order, order));
    gpu->bytes_per_second = (copy.cost.bytes_read + copy.cost.bytes_written) /
                            measure_on_gpu(options, NULL, &plain_copy, &copy);
    for (int type = 0; type < TYPE_COUNT; type++) {
        gpu->flops_per_second[type] = NAN;
        if (options->peer_count == 0 || !needs_peak(report, type)) continue;
        const struct problem gemm = square_product(gpu, type, GEMM_ORDER);
        gpu->flops_per_second[type] =
            gemm.cost.flops / measure_on_gpu(options, options->peers[0], &unchecked_call, &gemm);
    }
    clear_progress();
}

/* Tensor cores, whose peak is not measured, may multiply a narrow factor. */
static bool has_narrow_factor(const struct problem *problem) {
    return formula_of(problem) == TILE_PRODUCT && (problem->tiles[TILE_A].format->type != TSR_F32 ||
                                                   problem->tiles[TILE_B].format->type != TSR_F32);
}

void derive_gpu_limit(const struct gpu_survey *gpu, struct result *result) {
    const struct cost *cost = &result->problem.cost;
    double moving = (cost->bytes_read + cost->bytes_written) / gpu->bytes_per_second;
    double multiplying = cost->flops / gpu->flops_per_second[type_of_peak(&result->problem)];
    if (has_narrow_factor(&result->problem)) multiplying = NAN;
    /* fmax passes over a peak that was not measured. */
    result->limit =
        (struct timing){isnan(moving) ? OUTCOME_FAILED : OUTCOME_OK, fmax(moving, multiplying)};
    result->bound = multiplying > moving ? "peak" : "bandwidth";
}
