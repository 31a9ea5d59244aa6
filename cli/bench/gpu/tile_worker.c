#include "tile_worker.h"

#include "bench/stopwatch.h"
#include "bench/tile/geam.h"
#include "cublas.h"
#include "device.h"
#include "rotation.h"

#include <dlfcn.h>
#include <stdio.h>

static struct contestant {
    struct tile_operands host;
    char *arrays[TILE_COUNT]; /* on the device; each is followed by its other copies */
    size_t copies, next;
    const struct cublas *cublas;
    struct label symbol;
    entrance routine; /* cuBLAS's gemm or geam */
} ours, rival;

static struct contestant *contestant_of(const struct request *request) {
    if (!request->peer) return request->task == TASK_CALL ? &ours : &rival;
    char reason[PATH_MAX];
    rival.cublas = load_cublas(request->peer, reason);
    if (!rival.cublas) abandon_device("%s", reason);
    rival.symbol = is_geam(&request->problem) ? cublas_symbol(request->problem.routine)
                                              : (struct label){"cublasGemmEx"};
    rival.routine = (entrance)dlsym(rival.cublas->library, rival.symbol.text);
    return &rival;
}

/* With k contiguous in both factors, which the tensor cores take in every type. */
static int multiply(const struct contestant *c, const tsr_tile tiles[TILE_COUNT]) {
    static const int types[] = {[TSR_F32] = DATA_F32,
                                [TSR_F16] = DATA_F16,
                                [TSR_BF16] = DATA_BF16,
                                [TSR_I32] = DATA_I32,
                                [TSR_I8] = DATA_I8};
    const struct problem *p = &c->host.problem;
    int in = types[tiles[TILE_A].type], out = types[tiles[TILE_OUT].type];
    const void *one = out == DATA_I32 ? (const void *)&(const int){1} : &(const float){1};
    return ((cublas_gemm_ex *)c->routine)(
        c->cublas->handle, TSR_TRANS, TSR_NO_TRANS, p->n, p->m, p->k, one, tiles[TILE_B].data, in,
        p->k, tiles[TILE_A].data, in, p->k, &(const int){0}, tiles[TILE_OUT].data, out, p->n,
        out == DATA_I32 ? COMPUTE_I32 : COMPUTE_F32, DEFAULT_ALGORITHM);
}

static void call_cublas(const struct contestant *c, const tsr_tile tiles[TILE_COUNT]) {
    const struct problem *p = &c->host.problem;
    int status =
        is_geam(p) ? call_geam(c->routine, c->cublas->handle, p, tiles) : multiply(c, tiles);
    if (status) abandon_device("%s: %s", c->symbol.text, c->cublas->status_string(status));
}

static char *copy_of(const struct contestant *c, int i, size_t copy) {
    return c->arrays[i] ? c->arrays[i] + copy * pitch_for(c->host.bytes[i]) : NULL;
}

static void repeat(struct contestant *c, size_t repetitions) {
    for (; repetitions > 0; repetitions--, c->next = (c->next + 1) % c->copies) {
        tsr_tile tiles[TILE_COUNT];
        for (int i = 0; i < TILE_COUNT; i++) {
            tiles[i] = c->host.tiles[i];
            tiles[i].data = copy_of(c, i, c->next);
        }
        if (c == &ours)
            require_success(call_on_tiles(device.handle, &c->host.problem, tiles));
        else if (c->cublas)
            call_cublas(c, tiles);
        else
            copy_on_device(tiles[TILE_OUT].data, tiles[TILE_A].data, c->host.bytes[TILE_A]);
    }
}

static void release(struct contestant *c) {
    for (int i = 0; i < TILE_COUNT; i++) require_success(tsr_free(device.handle, c->arrays[i]));
    destroy_tile_operands(&c->host);
    *c = (struct contestant){0};
}

void prepare_gpu_tiles(const struct request *request, struct reply *reply) {
    release(contestant_of(request));
    struct contestant *c = contestant_of(request);
    struct tile_operands *host = &c->host;
    bool as_given = c == &ours || is_geam(&request->problem);
    struct problem problem = as_given ? request->problem : rival_problem(&request->problem);
    if (!create_tile_operands(host, &problem)) abandon_device("no memory on the host");
    if (c->cublas && !as_given) reorder_rivals_tile(&host->tiles[TILE_B], true);
    poison_tile_output(host);
    c->copies = count_copies(&problem);
    for (int i = 0; i < TILE_COUNT; i++)
        if (host->bytes[i])
            c->arrays[i] =
                create_copies(c->copies, host->bytes[i], host->tiles[i].data, host->bytes[i]);
    if (c->cublas && !c->routine) {
        reply->outcome = OUTCOME_MISSING;
        snprintf(reply->text, sizeof reply->text, "has no %s", c->symbol.text);
        return;
    }
    /* On the last copy, which is right only if the copying was. */
    c->next = c->copies - 1;
    repeat(c, 1);
    for (int i = TILE_OUT; i < TILE_COUNT && host->bytes[i]; i += SCALES)
        require_success(tsr_download(device.handle, host->tiles[i].data,
                                     copy_of(c, i, c->copies - 1), host->bytes[i]));
    check_tile_output(host, reply);
}

/* The untimed calls keep the device busy, so that the wait for the first launch does not count. */
static double time_batch(void *context, long repetitions) {
    struct contestant *c = context;
    size_t count = (size_t)repetitions;
    repeat(c, count < c->copies ? count : c->copies);
    start_device_clock();
    repeat(c, count);
    return stop_device_clock();
}

double time_gpu_tiles(const struct request *request) {
    return best_batch(time_batch, contestant_of(request), request->seconds);
}

void release_gpu_tiles(void) {
    release(&ours);
    release(&rival);
}
